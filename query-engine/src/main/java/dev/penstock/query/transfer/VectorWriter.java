package dev.penstock.query.transfer;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.penstock.query.driver.DriverInternals;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.ByteStrings;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** Writes rows of one column into DuckDB's vectors. For one thread at a time. */
public final class VectorWriter {
    private final Transfer transfer;

    /** DuckDB takes an array for each string, so those of a dictionary, which must not change, are used again. */
    private byte[][] entries = new byte[0][];

    private @Nullable ByteStrings dictionary;

    public VectorWriter(Transfer transfer) {
        this.transfer = transfer;
    }

    public void write(Column column, int[] rows, DuckDBWritableVector vector) {
        if (column instanceof TextColumn text) {
            vector.setStringUtf8Batch(0, strings(text, rows));
            return;
        }
        ByteBuffer values = DriverInternals.values(vector);
        if (column instanceof FixedColumn fixed) {
            writeFixed(fixed, rows, values);
        } else {
            for (int slot = 0; slot < rows.length; slot++) {
                values.put(slot, (byte) (((BooleanColumn) column).get(rows[slot]) ? 1 : 0));
            }
        }
        writeValidity(column, rows, DriverInternals.validity(vector));
    }

    private static void writeValidity(Column column, int[] rows, ByteBuffer validity) {
        boolean anyNull = !column.nulls().isEmpty();
        for (int first = 0; first < rows.length; first += Long.SIZE) {
            long nulls = 0;
            for (int slot = first; anyNull && slot < Math.min(first + Long.SIZE, rows.length); slot++) {
                nulls |= (column.isNull(rows[slot]) ? 1L : 0L) << (slot - first);
            }
            validity.putLong(first / Byte.SIZE, ~nulls);
        }
    }

    private void writeFixed(FixedColumn column, int[] rows, ByteBuffer values) {
        if (transfer == Transfer.DAYS) {
            for (int slot = 0; slot < rows.length; slot++) {
                values.putLong(slot * Long.BYTES, column.getInt(rows[slot]));
            }
            return;
        }
        // A decimal is two longs, the low one first. A short one crosses as just the low one.
        int stride = column.width() / Long.BYTES;
        if (transfer == Transfer.WIDE_DECIMAL || transfer == Transfer.TIMESTAMP_TZ) {
            for (int slot = 0; slot < rows.length; slot++) {
                values.putLong(2 * slot * Long.BYTES, column.getLong(2 * rows[slot]));
                values.putLong((2 * slot + 1) * Long.BYTES, column.getLong(2 * rows[slot] + 1));
            }
            return;
        }
        for (int slot = 0; slot < rows.length; slot++) {
            values.putLong(slot * Long.BYTES, column.getLong(stride * rows[slot]));
        }
    }

    private byte[][] strings(TextColumn column, int[] rows) {
        if (column.isCoded() && !column.strings().equals(dictionary)) {
            dictionary = column.strings();
            entries = new byte[dictionary.size()][];
        }
        byte[][] strings = new byte[rows.length][];
        for (int slot = 0; slot < rows.length; slot++) {
            if (!column.isNull(rows[slot])) {
                strings[slot] = column.isCoded() ? shared(column, rows[slot]) : copy(column, rows[slot]);
            }
        }
        return strings;
    }

    private byte[] shared(TextColumn column, int row) {
        int entry = column.entry(row);
        if (entries[entry] == null) {
            entries[entry] = copy(column, row);
        }
        return entries[entry];
    }

    private byte[] copy(TextColumn column, int row) {
        return transfer == Transfer.HEX
                ? HexFormat.of()
                        .formatHex(column.bytes(), column.start(row), column.end(row))
                        .getBytes(US_ASCII)
                : Arrays.copyOfRange(column.bytes(), column.start(row), column.end(row));
    }
}
