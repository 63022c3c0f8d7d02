package dev.penstock.notifier.envelope;

import static dev.penstock.notifier.envelope.EventFields.OTHER_EVENT;
import static dev.penstock.notifier.envelope.EventFields.requiredText;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.notifier.delivery.Arrival;
import dev.penstock.notifier.delivery.Delivery;
import java.util.List;
import java.util.Set;

/** Parses an event from S3 or a compatible server: a bucket notification record, or an EventBridge event. */
final class S3Events {
    /** The events that bring a file. Not a prefix, since MinIO also reports tagging under "ObjectCreated:". */
    private static final Set<String> RECORD_ARRIVALS = Set.of(
            "ObjectCreated:Put",
            "ObjectCreated:Post",
            "ObjectCreated:Copy",
            "ObjectCreated:CompleteMultipartUpload",
            "ObjectRestore:Completed");

    private static final Set<String> EVENT_BRIDGE_ARRIVALS = Set.of("Object Created", "Object Restore Completed");

    private S3Events() {}

    /** Parses an element of "Records", as S3, MinIO and Ceph write it. */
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

    /** Checks "detail-type" to exclude CloudTrail's events, which have the same source but another shape. */
    static boolean isEventBridge(JsonNode event) {
        return event.path("source").asText().equals("aws.s3")
                && event.path("detail-type").asText().startsWith("Object ");
    }

    /** Sources differ on whether EventBridge's keys are form-encoded. Unless that is known, both readings are given. */
    static Delivery readEventBridge(JsonNode event, boolean knownToBeEncoded) throws MalformedEventException {
        if (!EVENT_BRIDGE_ARRIVALS.contains(event.path("detail-type").asText())) {
            return OTHER_EVENT;
        }
        JsonNode detail = event.path("detail");
        JsonNode time = event.path("time");
        String written = requiredText(detail, "/object/key");
        if (knownToBeEncoded || KeyEncoding.RAW.tryDecode(written).isEmpty()) {
            return arrival(detail, KeyEncoding.FORM, time);
        }
        Delivery raw = arrival(detail, KeyEncoding.RAW, time);
        if (KeyEncoding.FORM.tryDecode(written).orElse(written).equals(written)) {
            return raw;
        }
        Arrival file = raw.arrivals().get(0);
        String decodedUrl =
                arrival(detail, KeyEncoding.FORM, time).arrivals().get(0).url();
        return Delivery.of(List.of(new Arrival(file.url(), file.size(), file.etag(), file.at(), decodedUrl)));
    }

    private static Delivery arrival(JsonNode subject, KeyEncoding encoding, JsonNode time)
            throws MalformedEventException {
        String bucket = EventFields.bucket(subject, "/bucket/name");
        String key = encoding.decode(requiredText(subject, "/object/key"));
        JsonNode object = subject.path("object");
        return EventFields.arrival(
                "s3://" + bucket + "/" + key,
                object.path("size"),
                EventFields.either(object, "eTag", "etag").asText(""),
                time);
    }
}
