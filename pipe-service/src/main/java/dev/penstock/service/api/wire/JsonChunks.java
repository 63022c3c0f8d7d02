package dev.penstock.service.api.wire;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.statements.executions.Encoding;
import dev.penstock.service.statements.executions.Spool;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows as arrays of strings, with commas between them and no brackets around, which is how drivers take a chunk. */
public record JsonChunks() implements Encoding {
    private static final int CHUNK_BYTES = 4 << 20;

    @Override
    public void write(Rows rows, Spool.Writer spool) throws IOException {
        List<@Nullable Object> row = rows.next();
        do {
            long count = 0;
            try (JsonGenerator json =
                    ReplyWriter.JSON.createGenerator(spool).setRootValueSeparator(new SerializedString(","))) {
                for (; row != null && spool.chunkBytes() < CHUNK_BYTES; row = rows.next(), count++) {
                    writeRow(json, row);
                }
            }
            spool.endChunk(count);
        } while (row != null);
    }

    static void writeRow(JsonGenerator json, List<@Nullable Object> row) throws IOException {
        json.writeStartArray();
        for (Object value : row) {
            json.writeString(value == null ? null : WireValues.encode(value));
        }
        json.writeEndArray();
    }
}
