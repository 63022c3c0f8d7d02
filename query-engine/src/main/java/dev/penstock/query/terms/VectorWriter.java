package dev.penstock.query.terms;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.ByteStrings;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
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
        for (int slot = 0; slot < rows.length; slot++) {
            int row = rows[slot];
            if (column.isNull(row)) {
                vector.setNull(slot);
            } else if (column instanceof FixedColumn fixed) {
                writeFixed(fixed, row, vector, slot);
            } else {
                vector.setBoolean(slot, ((BooleanColumn) column).get(row));
            }
        }
    }

    private void writeFixed(FixedColumn column, int row, DuckDBWritableVector vector, int slot) {
        switch (transfer) {
            case DAYS -> vector.setLong(slot, column.getInt(row));
            // A decimal is two longs, the low one first.
            case SHORT_DECIMAL -> vector.setLong(slot, column.getLong(2 * row));
            case WIDE_DECIMAL -> vector.setHugeInt(slot, column.getUnscaled(row));
            case DOUBLE -> vector.setDouble(slot, column.getDouble(row));
            default -> vector.setLong(slot, column.getLong(row));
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
