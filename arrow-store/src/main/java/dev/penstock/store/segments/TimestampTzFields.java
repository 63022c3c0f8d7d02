package dev.penstock.store.segments;

import dev.penstock.store.columns.Bytes;
import dev.penstock.store.columns.Constant;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.types.ColumnType;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Converts between a TIMESTAMP_TZ column and its two Arrow fields. One field is a plain UTC timestamp, which any reader
 * understands, and the other has the offsets in seconds as 32-bit integers.
 */
public final class TimestampTzFields {
    private TimestampTzFields() {}

    /** Converts a stored TIMESTAMP_LTZ value to the same instant with the offset of UTC. */
    public static Constant atUtc(Constant instant, ColumnType.TimestampTz type) {
        FixedColumn one = (FixedColumn) instant.repeat(type.instantType(), 1);
        return Constant.of(join(one.values(), null, 1, new BitSet()), 0);
    }

    static byte[] instants(FixedColumn column) {
        byte[] instants = new byte[column.size() * Long.BYTES];
        for (int row = 0; row < column.size(); row++) {
            Bytes.setLong(instants, row * Long.BYTES, column.getInstant(row));
        }
        return instants;
    }

    static byte[] offsets(FixedColumn column) {
        byte[] offsets = new byte[column.size() * Integer.BYTES];
        for (int row = 0; row < column.size(); row++) {
            Bytes.setInt(offsets, row * Integer.BYTES, column.isNull(row) ? 0 : column.getOffsetSeconds(row));
        }
        return offsets;
    }

    /** A segment that was written while the column was a TIMESTAMP_LTZ has no offsets, and reads as UTC. */
    static FixedColumn join(byte[] instants, byte @Nullable [] offsets, int rows, BitSet nulls) {
        int width = 2 * Long.BYTES;
        FixedColumn column = new FixedColumn(width, new byte[rows * width], 0, nulls);
        for (int row = 0; row < rows; row++) {
            column.appendTimestampTz(
                    Bytes.getLong(instants, row * Long.BYTES),
                    offsets == null ? 0 : Bytes.getInt(offsets, row * Integer.BYTES));
        }
        return column;
    }
}
