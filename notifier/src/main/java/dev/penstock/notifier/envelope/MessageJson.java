package dev.penstock.notifier.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Base64;
import java.util.Optional;

/** Parses a message's JSON, which a queue or connector may have base64-encoded or wrapped. */
final class MessageJson {
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private MessageJson() {}

    /** Parses JSON. {@code subject} starts any error message, as in "The message is not JSON." */
    static JsonNode parse(byte[] text, String subject) throws MalformedEventException {
        try {
            JsonNode tree = JSON.readTree(text);
            if (tree.isMissingNode()) {
                throw new MalformedEventException(subject + " is empty.");
            }
            // Kafka Connect's JSON converter puts a value beside its schema, and writes bytes in base64.
            JsonNode value = tree.has("schema") && tree.has("payload") ? tree.path("payload") : tree;
            return value.isTextual() ? fromBase64(value.asText()).orElse(value) : value;
        } catch (StreamConstraintsException e) {
            throw new MalformedEventException(subject + " is too deeply nested, or has too long a value.");
        } catch (IOException e) {
            return fromBase64(new String(text, UTF_8))
                    .orElseThrow(() -> new MalformedEventException(subject + " is not JSON."));
        }
    }

    /** Empty unless the text is the base64 of an object or an array. */
    static Optional<JsonNode> fromBase64(String text) {
        try {
            return Optional.of(JSON.readTree(Base64.getDecoder().decode(text.replaceAll("\\s", ""))))
                    .filter(JsonNode::isContainerNode);
        } catch (IllegalArgumentException | IOException e) {
            return Optional.empty();
        }
    }
}
