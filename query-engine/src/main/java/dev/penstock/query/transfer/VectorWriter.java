package dev.penstock.query.transfer;

import dev.penstock.query.driver.DriverInternals;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.duckdb.DuckDBWritableVector;

/** Writes rows of one column into DuckDB's vectors. For one thread at a time. */
public final class VectorWriter {
    private final Transfer transfer;

    private final StringVectorWriter strings = new StringVectorWriter();

    public VectorWriter(Transfer transfer) {
        this.transfer = transfer;
    }

    /** Writes some rows, at least one and in ascending order. */
    public void write(Column column, int[] rows, DuckDBWritableVector vector) {
        ByteBuffer values = DriverInternals.values(vector);
        if (column instanceof TextColumn text && transfer == Transfer.HEX) {
            strings.write(asHex(text, rows), IntStream.range(0, rows.length).toArray(), vector);
        } else if (column instanceof TextColumn text) {
            strings.write(text, rows, vector);
        } else if (column instanceof FixedColumn fixed) {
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

    private static TextColumn asHex(TextColumn column, int[] rows) {
        TextColumn digits = (TextColumn) Column.of(ColumnType.Binary.BINARY);
        for (int row : rows) {
            digits.append(
                    column.isNull(row)
                            ? ""
                            : HexFormat.of().formatHex(column.bytes(), column.start(row), column.end(row)));
        }
        return digits;
    }
}
