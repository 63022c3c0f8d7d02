package dev.penstock.notifier.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.notifier.delivery.Delivery;
import dev.penstock.notifier.delivery.UnreadableMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads the messages of S3, MinIO, Ceph and EventBridge, bare or wrapped by SNS. Safe for several threads. */
public final class EnvelopeReader {
    private static final int MAX_SNS_WRAPPERS = 3;
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private static final Delivery TEST_EVENT = new Delivery(List.of(), List.of(), 1, 0);

    private final KeyEncoding eventBridgeKeys;

    public EnvelopeReader(boolean decodeEventBridgeKeys) {
        eventBridgeKeys = decodeEventBridgeKeys ? KeyEncoding.FORM : KeyEncoding.RAW;
    }

    /** Never throws: a message is reported as unreadable, once, beside whatever part of it could be read. */
    public Delivery read(String source, byte[] body) {
        List<Delivery> parts = new ArrayList<>();
        try {
            readEvents(unwrap(body), parts);
        } catch (MalformedEventException e) {
            var unreadable = new UnreadableMessage(source, body, String.valueOf(e.getMessage()));
            parts.add(new Delivery(List.of(), List.of(unreadable), 0, 0));
        }
        return Delivery.merge(parts);
    }

    private static JsonNode unwrap(byte[] body) throws MalformedEventException {
        JsonNode message = parse(body, "The message");
        for (int wrappers = 0; isSns(message, "Notification"); wrappers++) {
            if (wrappers == MAX_SNS_WRAPPERS) {
                throw new MalformedEventException(
                        "The message has more than " + MAX_SNS_WRAPPERS + " SNS wrappers; turn on raw delivery.");
            }
            message = parse(message.path("Message").asText().getBytes(UTF_8), "The message inside the SNS wrapper");
        }
        return message;
    }

    private static boolean isSns(JsonNode message, String type) {
        return message.path("Type").asText().equals(type);
    }

    private static JsonNode parse(byte[] text, String subject) throws MalformedEventException {
        try {
            JsonNode tree = JSON.readTree(text);
            if (tree.isMissingNode()) {
                throw new MalformedEventException(subject + " is empty.");
            }
            return tree;
        } catch (StreamConstraintsException e) {
            throw new MalformedEventException(subject + " is too deeply nested, or has too long a value.");
        } catch (IOException e) {
            throw new MalformedEventException(subject + " is not JSON.");
        }
    }

    private void readEvents(JsonNode message, List<Delivery> parts) throws MalformedEventException {
        JsonNode records = message.path("Records");
        if (records.isArray() && !records.isEmpty()) {
            readRecords(records, parts);
        } else if (ObjectEvents.isEventBridge(message)) {
            parts.add(ObjectEvents.readEventBridge(message, eventBridgeKeys));
        } else if (message.path("Event").asText().equals("s3:TestEvent")) {
            parts.add(TEST_EVENT);
        } else if (isSns(message, "SubscriptionConfirmation")) {
            throw new MalformedEventException("SNS asks for its subscription to be confirmed, and sends no events"
                    + " until someone does; the message says how.");
        } else {
            throw new MalformedEventException(
                    "The message is JSON, but no known envelope: not an S3, SNS, EventBridge, MinIO or Ceph event.");
        }
    }

    /** Reads every record that it can before it complains of the first that it could not. */
    private static void readRecords(JsonNode records, List<Delivery> parts) throws MalformedEventException {
        String firstProblem = null;
        for (int index = 0; index < records.size(); index++) {
            try {
                parts.add(ObjectEvents.readRecord(records.path(index)));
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
