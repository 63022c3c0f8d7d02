package dev.penstock.notifier.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.notifier.delivery.Delivery;
import dev.penstock.notifier.delivery.UnreadableMessage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Parses event messages from S3, MinIO, Ceph, EventBridge, Event Grid and Pub/Sub, bare or wrapped by SNS. Thread-safe.
 */
public final class EnvelopeReader {
    private static final int MAX_SNS_WRAPPERS = 3;

    private static final Delivery TEST_EVENT = new Delivery(List.of(), List.of(), 1, 0);

    @FunctionalInterface
    private interface RecordReader {
        Delivery read(JsonNode record) throws MalformedEventException;
    }

    private final boolean decodeEventBridgeKeys;

    public EnvelopeReader(boolean decodeEventBridgeKeys) {
        this.decodeEventBridgeKeys = decodeEventBridgeKeys;
    }

    /**
     * Parses a message and never throws. A malformed one is reported as unreadable, with any records that did parse.
     */
    public Delivery read(String source, byte[] body) {
        return read(source, body, null);
    }

    /** Parses a message that may have come with Pub/Sub's "eventType" attribute. */
    public Delivery read(String source, byte[] body, @Nullable String eventType) {
        List<Delivery> parts = new ArrayList<>();
        try {
            readEvents(unwrap(body), eventType, parts);
        } catch (MalformedEventException e) {
            var unreadable = new UnreadableMessage(source, body, String.valueOf(e.getMessage()));
            parts.add(new Delivery(List.of(), List.of(unreadable), 0, 0));
        }
        return Delivery.merge(parts);
    }

    private static JsonNode unwrap(byte[] body) throws MalformedEventException {
        JsonNode message = MessageJson.parse(body, "The message");
        for (int wrappers = 0; isSns(message, "Notification"); wrappers++) {
            if (wrappers == MAX_SNS_WRAPPERS) {
                throw new MalformedEventException(
                        "The message has more than " + MAX_SNS_WRAPPERS + " SNS wrappers; turn on raw delivery.");
            }
            message = MessageJson.parse(
                    message.path("Message").asText().getBytes(UTF_8), "The message inside the SNS wrapper");
        }
        return message;
    }

    private static boolean isSns(JsonNode message, String type) {
        return message.path("Type").asText().equals(type);
    }

    private void readEvents(JsonNode message, @Nullable String eventType, List<Delivery> parts)
            throws MalformedEventException {
        JsonNode records = message.path("Records");
        if (records.isArray() && !records.isEmpty()) {
            readRecords(records, S3Events::readRecord, parts);
        } else if (message.isArray() && message.valueStream().anyMatch(AzureEvents::isEventGrid)) {
            readRecords(message, AzureEvents::read, parts);
        } else if (AzureEvents.isEventGrid(message)) {
            parts.add(AzureEvents.read(message));
        } else if (S3Events.isEventBridge(message)) {
            parts.add(S3Events.readEventBridge(message, decodeEventBridgeKeys));
        } else if (message.path("Event").asText().equals("s3:TestEvent")) {
            parts.add(TEST_EVENT);
        } else if (isSns(message, "SubscriptionConfirmation")) {
            throw new MalformedEventException("SNS asks for its subscription to be confirmed, and sends no events"
                    + " until someone does; the message says how.");
        } else {
            parts.add(GoogleEvents.read(message, eventType)
                    .orElseThrow(() ->
                            new MalformedEventException("The message is JSON, but no known envelope: not an S3, SNS,"
                                    + " EventBridge, MinIO, Ceph, Event Grid or Cloud Storage event.")));
        }
    }

    /** Parses every valid record, then throws for the first invalid one. */
    private static void readRecords(JsonNode records, RecordReader reader, List<Delivery> parts)
            throws MalformedEventException {
        String firstProblem = null;
        for (int index = 0; index < records.size(); index++) {
            try {
                parts.add(reader.read(records.path(index)));
            } catch (MalformedEventException e) {
                if (firstProblem == null) {
                    firstProblem = "Record " + (index + 1) + " of " + records.size() + ": " + e.getMessage();
                }
            }
        }
        if (firstProblem != null) {
            throw new MalformedEventException(firstProblem);
        }
    }
}
