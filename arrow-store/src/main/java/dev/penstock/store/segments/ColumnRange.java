package dev.penstock.store.segments;

import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Bytes;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Bounds on the values of one column in one segment, as keys: longs that order as the values do, though different
 * values may share one. So a value whose key is outside the bounds is not in the segment. With no values,
 * {@code min > max}.
 *
 * <p>A whole number, date, time or timestamp is its own key, and a boolean's is 0 or 1.
 */
public record ColumnRange(long columnId, long nulls, long min, long max) {
    private static final int PACKED_BYTES = 4 * Long.BYTES;

    static ColumnRange empty(long columnId) {
        return new ColumnRange(columnId, 0, Long.MAX_VALUE, Long.MIN_VALUE);
    }

    /** Both zeros have one key, and NaN has the highest. */
    public static long keyOf(double value) {
        long bits = Double.doubleToLongBits(value + 0.0);
        return bits ^ (bits >> 63 >>> 1);
    }

    /** The key of a decimal: its unscaled value, clamped. */
    public static long keyOf(BigInteger unscaled) {
        return unscaled.bitLength() < Long.SIZE ? unscaled.longValue() : clamped(unscaled.signum());
    }

    /** The key of text or binary: its first eight bytes. */
    public static long keyOf(byte[] bytes, int from, int to) {
        int length = Math.min(to - from, Long.BYTES);
        long word = from + Long.BYTES <= bytes.length
                ? Bytes.getLong(bytes, from)
                : Bytes.getLong(Arrays.copyOfRange(bytes, from, from + Long.BYTES), 0);
        // Shifts in two halves, since Java takes a shift by 64 as none.
        long kept = ~(-1L >>> (4 * length) >>> (4 * length));
        return (Long.reverseBytes(word) & kept) ^ Long.MIN_VALUE;
    }

    static ColumnRange of(TableColumn definition, Column column) {
        Extremes extremes = new Extremes();
        for (int first = column.nulls().nextClearBit(0); first < column.size(); ) {
            int nextNull = column.nulls().nextSetBit(first);
            int end = nextNull < 0 ? column.size() : nextNull;
            extremes.addRun(definition.type(), column, first, end);
            first = column.nulls().nextClearBit(end);
        }
        return new ColumnRange(definition.id(), column.nulls().cardinality(), extremes.min, extremes.max);
    }

    ColumnRange union(ColumnRange other) {
        return new ColumnRange(columnId, nulls + other.nulls, Math.min(min, other.min), Math.max(max, other.max));
    }

    static byte[] pack(List<ColumnRange> ranges) {
        ByteBuffer packed = ByteBuffer.allocate(ranges.size() * PACKED_BYTES);
        ranges.forEach(range -> packed.putLong(range.columnId)
                .putLong(range.nulls)
                .putLong(range.min)
                .putLong(range.max));
        return packed.array();
    }

    static List<ColumnRange> unpack(byte[] bytes) {
        List<ColumnRange> ranges = new ArrayList<>();
        for (ByteBuffer packed = ByteBuffer.wrap(bytes); packed.hasRemaining(); ) {
            ranges.add(new ColumnRange(packed.getLong(), packed.getLong(), packed.getLong(), packed.getLong()));
        }
        return ranges;
    }

    private static long decimalKey(byte[] values, int offset) {
        long low = Bytes.getLong(values, offset);
        long high = Bytes.getLong(values, offset + Long.BYTES);
        return high == low >> 63 ? low : clamped(high);
    }

    private static long clamped(long sign) {
        return sign < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    /** The least and greatest key so far. Each kind of key has a loop of its own, to keep that loop tight. */
    private static final class Extremes {
        private long min = Long.MAX_VALUE;
        private long max = Long.MIN_VALUE;

        void addRun(ColumnType type, Column column, int first, int end) {
            if (column instanceof TextColumn text) {
                for (int row = first; row < end; row++) {
                    add(keyOf(text.bytes(), text.start(row), text.end(row)));
                }
            } else if (column instanceof BooleanColumn booleans) {
                for (int row = first; row < end; row++) {
                    add(booleans.get(row) ? 1 : 0);
                }
            } else if (type instanceof ColumnType.Real) {
                for (int row = first; row < end; row++) {
                    add(keyOf(((FixedColumn) column).getDouble(row)));
                }
            } else if (type instanceof ColumnType.Decimal) {
                for (int row = first; row < end; row++) {
                    add(decimalKey(((FixedColumn) column).values(), row * 2 * Long.BYTES));
                }
            } else if (type instanceof ColumnType.Date) {
                for (int row = first; row < end; row++) {
                    add(((FixedColumn) column).getInt(row));
                }
            } else {
                for (int row = first; row < end; row++) {
                    add(((FixedColumn) column).getLong(row));
                }
            }
        }

        /** After the first few rows these branches are rarely taken, or on sorted data always. */
        private void add(long key) {
            if (key < min) {
                min = key;
            }
            if (key > max) {
                max = key;
            }
        }
    }
}
