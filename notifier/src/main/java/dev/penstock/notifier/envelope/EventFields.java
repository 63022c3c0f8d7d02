package dev.penstock.notifier.envelope;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.notifier.delivery.Arrival;
import dev.penstock.notifier.delivery.Delivery;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.regex.Pattern;

/** Parses the fields that all event formats have in some form: bucket, size, ETag and time. */
final class EventFields {
    static final Delivery OTHER_EVENT = new Delivery(List.of(), List.of(), 0, 1);

    private static final Pattern BUCKET_NAME = Pattern.compile("[\\w.:-]{1,255}");
    private static final Duration MAX_CLOCK_SKEW = Duration.ofDays(1);

    private EventFields() {}

    /** Builds an arrival. The size may be a number or a string, and the ETag quoted or bare. */
    static Delivery arrival(String url, JsonNode size, String etag, JsonNode time) {
        long bytes = Math.max(size.asLong(Arrival.UNKNOWN_SIZE), Arrival.UNKNOWN_SIZE);
        return Delivery.of(List.of(new Arrival(url, bytes, etag.replace("\"", ""), plausibleTime(time))));
    }

    static String bucket(JsonNode parent, String pointer) throws MalformedEventException {
        String bucket = requiredText(parent, pointer);
        if (!BUCKET_NAME.matcher(bucket).matches()) {
            throw new MalformedEventException("Its " + dotted(pointer) + " is not the name of a bucket.");
        }
        return bucket;
    }

    static String requiredText(JsonNode parent, String pointer) throws MalformedEventException {
        String text = parent.at(pointer).textValue();
        if (text == null || text.isEmpty()) {
            throw new MalformedEventException("It has no " + dotted(pointer) + ".");
        }
        return text;
    }

    /** The field {@code name} if it is present, otherwise {@code otherName}. */
    static JsonNode either(JsonNode parent, String name, String otherName) {
        return parent.path(parent.has(name) ? name : otherName);
    }

    private static String dotted(String pointer) {
        return pointer.substring(1).replace('/', '.');
    }

    /** Parses the event's time. A missing or implausible one becomes the current time, so that the file still loads. */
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
