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

/** One message about some of a pipe's files, in the form of Snowpipe's error notifications. */
record Alert(List<HistoryLine> lines) {
    /** With these, the message stays under the 256 KiB that SQS takes. */
    static final int MAX_FILES = 20;

    private static final int LONGEST_ERROR = 1000;

    /** SQS refuses some characters that a file may hold. */
    private static final ObjectWriter JSON = new ObjectMapper().writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

    /** The first of the lines, and as many after it as can share its message. */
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
                            error.length() > LONGEST_ERROR ? error.substring(0, LONGEST_ERROR) + "..." : error);
        }
        return JSON.writeValueAsString(message);
    }

    private static String rootOf(HistoryLine line) {
        return Location.parse(line.load().location()).root().toString();
    }
}
