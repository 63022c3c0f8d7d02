package dev.penstock.service.pipes.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.penstock.objectstore.access.Location;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.history.LoadStatus;
import java.util.List;
import java.util.UUID;

/** One error notification about a pipe's failed or held files, in Snowpipe's JSON format. */
record Alert(List<HistoryLine> lines) {
    /** This and {@code MAX_ERROR_LENGTH} keep a message under SQS's limit of 256 KiB. */
    static final int MAX_FILES = 20;

    private static final int MAX_ERROR_LENGTH = 1000;

    /** Escapes non-ASCII characters, some of which SQS rejects. */
    private static final ObjectWriter JSON = new ObjectMapper().writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

    /** An alert for the leading lines that have the same status, table and bucket. */
    static Alert ofFirst(List<HistoryLine> waiting) {
        HistoryLine first = waiting.get(0);
        return new Alert(waiting.stream()
                .takeWhile(line -> line.load().status() == first.load().status()
                        && line.table().equals(first.table())
                        && rootOf(line).equals(rootOf(first)))
                .toList());
    }

    List<Long> loadIds() {
        return lines.stream().map(line -> line.load().id()).toList();
    }

    String toJson() throws JsonProcessingException {
        HistoryLine first = lines.get(0);
        ObjectNode message = JsonNodeFactory.instance
                .objectNode()
                .put("version", "1.0")
                .put(
                        "messageId",
                        UUID.nameUUIDFromBytes((first.finished() + " " + loadIds()).getBytes(UTF_8))
                                .toString())
                .put(
                        "messageType",
                        first.load().status() == LoadStatus.HELD ? "INGEST_HELD_FILE" : "INGEST_FAILED_FILE")
                .put("timestamp", String.valueOf(first.finished()))
                .put("accountName", "PENSTOCK")
                .put("pipeName", first.pipe())
                .put("tableName", first.table())
                .put("stageLocation", rootOf(first));
        ArrayNode files = message.putArray("messages");
        for (HistoryLine line : lines) {
            String error = requireNonNull(line.load().error()).describe();
            files.addObject()
                    .put("fileName", Location.parse(line.load().location()).key())
                    .put(
                            "firstError",
                            error.length() > MAX_ERROR_LENGTH ? error.substring(0, MAX_ERROR_LENGTH) + "..." : error);
        }
        return JSON.writeValueAsString(message);
    }

    private static String rootOf(HistoryLine line) {
        return Location.parse(line.load().location()).root().toString();
    }
}
