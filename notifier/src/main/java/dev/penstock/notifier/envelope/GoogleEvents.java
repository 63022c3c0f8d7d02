package dev.penstock.notifier.envelope;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.penstock.notifier.delivery.Delivery;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parses a Google Cloud Storage notification, in any of the forms in which Pub/Sub delivers it. */
final class GoogleEvents {
    private static final String FINALIZE = "OBJECT_FINALIZE";
    private static final String CLOUD_EVENT = "google.cloud.storage.object.v1.";

    private GoogleEvents() {}

    /**
     * Returns empty if the message is not a Cloud Storage notification.
     *
     * @param eventType Pub/Sub's "eventType" attribute, if it came outside the message
     */
    static Optional<Delivery> read(JsonNode message, @Nullable String eventType) throws MalformedEventException {
        // Push and pull subscriptions wrap the Pub/Sub message in a "message" field.
        JsonNode published = message.path("message").isObject() ? message.path("message") : message;
        if (hasAttributes(published.path("attributes"))) {
            return Optional.of(readAttributes(published.path("attributes"), published.path("data")));
        }
        // Google's Kafka connector makes each attribute a field, beside the data.
        if (hasAttributes(message)) {
            return Optional.of(readAttributes(message, message.path("message")));
        }
        String type = message.path("type").asText();
        if (type.startsWith(CLOUD_EVENT)) {
            return Optional.of(readObject(message.path("data"), type.equals(CLOUD_EVENT + "finalized")));
        }
        if (message.path("kind").asText().equals("storage#object")) {
            return Optional.of(
                    readObject(message, eventType == null ? !message.has("timeDeleted") : eventType.equals(FINALIZE)));
        }
        return Optional.empty();
    }

    private static boolean hasAttributes(JsonNode node) {
        return node.has("eventType") && node.has("bucketId");
    }

    /** The attributes are enough; the data, which is optional, adds the size and the ETag. */
    private static Delivery readAttributes(JsonNode attributes, JsonNode data) throws MalformedEventException {
        if (!attributes.path("eventType").asText().equals(FINALIZE)) {
            return EventFields.OTHER_EVENT;
        }
        JsonNode object = MessageJson.fromBase64(data.asText()).orElse(MissingNode.getInstance());
        return arrival(url(attributes, "/bucketId", "/objectId"), object, attributes.path("eventTime"));
    }

    private static Delivery readObject(JsonNode object, boolean isNew) throws MalformedEventException {
        return isNew
                ? arrival(url(object, "/bucket", "/name"), object, object.path("updated"))
                : EventFields.OTHER_EVENT;
    }

    private static String url(JsonNode parent, String bucket, String key) throws MalformedEventException {
        return "gcs://" + EventFields.bucket(parent, bucket) + "/"
                + KeyEncoding.RAW.decode(EventFields.requiredText(parent, key));
    }

    private static Delivery arrival(String url, JsonNode object, JsonNode time) {
        return EventFields.arrival(url, object.path("size"), etag(object), time);
    }

    /**
     * The ETag that the XML API will return, or empty if unknown. That is the MD5 hash, unless the object has none or
     * uses a customer's key. The event's "etag" field is the JSON API's, and differs.
     */
    private static String etag(JsonNode object) {
        String md5 = object.path("md5Hash").asText();
        return md5.matches("[A-Za-z0-9+/]{22}==") && !object.has("kmsKeyName") && !object.has("customerEncryption")
                ? HexFormat.of().formatHex(Base64.getDecoder().decode(md5))
                : "";
    }
}
