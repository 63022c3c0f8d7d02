package dev.penstock.service.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Namespace;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes replies in the form of Snowflake's SQL API. The rows come last, so that a reader can stream them. */
public final class ReplyWriter {
    static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private ReplyWriter() {}

    /** Writes the value of {@code data}, and counts its rows. */
    public static long writeRows(Rows rows, OutputStream out) throws IOException {
        long count = 0;
        try (JsonGenerator json = JSON.createGenerator(out)) {
            json.writeStartArray();
            for (List<@Nullable Object> row = rows.next(); row != null; row = rows.next(), count++) {
                json.writeStartArray();
                for (Object value : row) {
                    json.writeString(value == null ? null : WireValues.encode(value));
                }
                json.writeEndArray();
            }
            json.writeEndArray();
        }
        return count;
    }

    /** A whole reply around rows that {@link #writeRows} has written. */
    public static InputStream success(Result result, Session session, long rowCount, InputStream rows)
            throws IOException {
        Namespace namespace = session.namespace();
        String handle =
                session.queryIds().stream().reduce((earlier, later) -> later).orElseGet(ReplyWriter::unusedHandle);
        ByteArrayOutputStream head = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(head).disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT)) {
            writeOutcome(json, "090001", "00000", "Statement executed successfully.", handle);
            json.writeNumberField("createdOn", System.currentTimeMillis());
            json.writeStringField("finalDatabaseName", namespace.database());
            json.writeStringField("finalSchemaName", namespace.schema());
            json.writeFieldName("notices");
            json.writeArray(
                    result.notices().toArray(String[]::new), 0, result.notices().size());
            writeMetadata(json, result.rows().columns(), rowCount);
            json.writeRaw(",\"data\":");
        }
        return new SequenceInputStream(Collections.enumeration(List.of(
                new ByteArrayInputStream(head.toByteArray()), rows, new ByteArrayInputStream(new byte[] {'}'}))));
    }

    public static byte[] failure(SqlException error) {
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(reply)) {
            writeOutcome(json, error.code(), error.sqlState(), String.valueOf(error.getMessage()), unusedHandle());
            Position position = error.position();
            if (position != null) {
                json.writeNumberField("line", position.line());
                json.writeNumberField("column", position.column());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return reply.toByteArray();
    }

    private static void writeOutcome(JsonGenerator json, String code, String sqlState, String message, String handle)
            throws IOException {
        json.writeStartObject();
        json.writeStringField("code", code);
        json.writeStringField("sqlState", sqlState);
        json.writeStringField("message", message);
        json.writeStringField("statementHandle", handle);
    }

    /** Clients expect a handle even where there is no result to ask for. */
    private static String unusedHandle() {
        return UUID.randomUUID().toString();
    }

    private static void writeMetadata(JsonGenerator json, List<ResultColumn> columns, long rowCount)
            throws IOException {
        json.writeObjectFieldStart("resultSetMetaData");
        json.writeNumberField("numRows", rowCount);
        json.writeStringField("format", "jsonv2");
        json.writeArrayFieldStart("partitionInfo");
        json.writeStartObject();
        json.writeNumberField("rowCount", rowCount);
        json.writeEndObject();
        json.writeEndArray();
        json.writeArrayFieldStart("rowType");
        for (ResultColumn column : columns) {
            WireValues.WireType type = WireValues.describe(column.type());
            json.writeStartObject();
            json.writeStringField("name", column.name());
            json.writeStringField("type", type.name());
            json.writeObjectField("precision", type.precision());
            json.writeObjectField("scale", type.scale());
            json.writeObjectField("length", type.length());
            json.writeBooleanField("nullable", true);
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }
}
