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
        ColumnRange range =
                new ColumnRange(definition.id(), column.nulls().cardinality(), Long.MAX_VALUE, Long.MIN_VALUE);
        long min = range.min;
        long max = range.max;
        KeyKind kind = KeyKind.of(definition.type(), column);
        for (int first = column.nulls().nextClearBit(0); first < column.size(); ) {
            int nextNull = column.nulls().nextSetBit(first);
            int end = nextNull < 0 ? column.size() : nextNull;
            for (int row = first; row < end; row++) {
                long key = keyOf(kind, column, row);
                // After the first few rows these branches are rarely taken, or on sorted data always.
                if (key < min) {
                    min = key;
                }
                if (key > max) {
                    max = key;
                }
            }
            first = column.nulls().nextClearBit(end);
        }
        return new ColumnRange(range.columnId, range.nulls, min, max);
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

    private static long keyOf(KeyKind kind, Column column, int row) {
        return switch (kind) {
            case LONG -> ((FixedColumn) column).getLong(row);
            case INT -> ((FixedColumn) column).getInt(row);
            case DOUBLE -> keyOf(((FixedColumn) column).getDouble(row));
            case DECIMAL -> decimalKey(((FixedColumn) column).values(), row * 2 * Long.BYTES);
            case BOOLEAN -> ((BooleanColumn) column).get(row) ? 1 : 0;
            case BYTES -> {
                TextColumn text = (TextColumn) column;
                yield keyOf(text.bytes(), text.start(row), text.end(row));
            }
        };
    }

    private static long decimalKey(byte[] values, int offset) {
        long low = Bytes.getLong(values, offset);
        long high = Bytes.getLong(values, offset + Long.BYTES);
        return high == low >> 63 ? low : clamped(high);
    }

    private static long clamped(long sign) {
        return sign < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    private enum KeyKind {
        LONG,
        INT,
        DOUBLE,
        DECIMAL,
        BOOLEAN,
        BYTES;

        static KeyKind of(ColumnType type, Column column) {
            if (!(column instanceof FixedColumn)) {
                return column instanceof TextColumn ? BYTES : BOOLEAN;
            }
            if (type instanceof ColumnType.Real) {
                return DOUBLE;
            }
            if (type instanceof ColumnType.Decimal) {
                return DECIMAL;
            }
            return type instanceof ColumnType.Date ? INT : LONG;
        }
    }
}
