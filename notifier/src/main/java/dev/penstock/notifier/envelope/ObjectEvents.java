package dev.penstock.notifier.envelope;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.notifier.delivery.Arrival;
import dev.penstock.notifier.delivery.Delivery;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads one event about one object, in either of the two shapes that such events have. */
final class ObjectEvents {
    /** Whole names, because MinIO files tagging and retention changes under "ObjectCreated:" too. */
    private static final Set<String> RECORD_ARRIVALS = Set.of(
            "ObjectCreated:Put",
            "ObjectCreated:Post",
            "ObjectCreated:Copy",
            "ObjectCreated:CompleteMultipartUpload",
            "ObjectRestore:Completed");

    private static final Set<String> EVENT_BRIDGE_ARRIVALS = Set.of("Object Created", "Object Restore Completed");
    private static final Pattern BUCKET_NAME = Pattern.compile("[\\w.:-]{1,255}");
    private static final Duration MAX_CLOCK_SKEW = Duration.ofDays(1);
    private static final Delivery OTHER_EVENT = new Delivery(List.of(), List.of(), 0, 1);

    private ObjectEvents() {}

    /** An element of "Records", as S3, MinIO and Ceph write it. */
    static Delivery readRecord(JsonNode record) throws MalformedEventException {
        if (!record.has("s3")) {
            throw new MalformedEventException("It has no \"s3\" field, so it is not a bucket event.");
        }
        String version = record.path("eventVersion").asText("2");
        if (!version.equals("2") && !version.startsWith("2.")) {
            throw new MalformedEventException("Its eventVersion is not 2.x, the only one that can be read.");
        }
        String name = requiredText(record, "/eventName");
        if (!RECORD_ARRIVALS.contains(name.startsWith("s3:") ? name.substring("s3:".length()) : name)) {
            return OTHER_EVENT;
        }
        boolean fromCeph = record.path("eventSource").asText().equals("ceph:s3");
        return arrival(record.path("s3"), fromCeph ? KeyEncoding.RAW : KeyEncoding.FORM, record.path("eventTime"));
    }

    /** The test of "detail-type" leaves out CloudTrail's events, which have the same source and another shape. */
    static boolean isEventBridge(JsonNode event) {
        return event.path("source").asText().equals("aws.s3")
                && event.path("detail-type").asText().startsWith("Object ");
    }

    static Delivery readEventBridge(JsonNode event, KeyEncoding encoding) throws MalformedEventException {
        return EVENT_BRIDGE_ARRIVALS.contains(event.path("detail-type").asText())
                ? arrival(event.path("detail"), encoding, event.path("time"))
                : OTHER_EVENT;
    }

    private static Delivery arrival(JsonNode subject, KeyEncoding encoding, JsonNode time)
            throws MalformedEventException {
        String bucket = requiredText(subject, "/bucket/name");
        if (!BUCKET_NAME.matcher(bucket).matches()) {
            throw new MalformedEventException("Its bucket.name is not the name of a bucket.");
        }
        String key = encoding.decode(requiredText(subject, "/object/key"));
        // asLong also reads a size written as a string, as Ceph may send it.
        long size = Math.max(subject.at("/object/size").asLong(Arrival.UNKNOWN_SIZE), Arrival.UNKNOWN_SIZE);
        String etag = subject.at("/object/eTag")
                .asText(subject.at("/object/etag").asText())
                .replace("\"", "");
        return Delivery.of(List.of(new Arrival("s3://" + bucket + "/" + key, size, etag, plausibleTime(time))));
    }

    private static String requiredText(JsonNode parent, String pointer) throws MalformedEventException {
        String text = parent.at(pointer).textValue();
        if (text == null || text.isEmpty()) {
            throw new MalformedEventException(
                    "It has no " + pointer.substring(1).replace('/', '.') + ".");
        }
        return text;
    }

    /** A bad time is no reason to lose a file, nor to hand on an instant that cannot be stored. */
    private static Instant plausibleTime(JsonNode written) {
        Instant now = Instant.now();
        try {
            Instant time = Instant.parse(written.asText());
            return time.isAfter(Instant.EPOCH) && time.isBefore(now.plus(MAX_CLOCK_SKEW)) ? time : now;
        } catch (DateTimeParseException e) {
            return now;
        }
    }
}
