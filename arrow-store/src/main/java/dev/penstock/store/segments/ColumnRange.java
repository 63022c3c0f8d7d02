package dev.penstock.store.segments;

import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.ByteStrings;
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
 * Min/max statistics of one column in one segment, which let a query skip the segment. The bounds are keys: longs that
 * order as the values do, though different values may share one. With no values, {@code min > max}.
 *
 * <p>A whole number, date, time or timestamp is its own key, without any offset, and a boolean's is 0 or 1.
 */
public record ColumnRange(long columnId, long nulls, long min, long max) {
    private static final int KEYS_AT_ONCE = 512;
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
        long[] keys = new long[Math.min(column.size(), KEYS_AT_ONCE)];
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int first = column.nulls().nextClearBit(0), nextNull = -1; first < column.size(); ) {
            nextNull = nextNull > first ? nextNull : column.nextNull(first);
            int count = Math.min(nextNull - first, keys.length);
            keysOf(definition.type(), column, first, count, keys);
            for (int i = 0; i < count; i++) {
                min = Math.min(min, keys[i]);
                max = Math.max(max, keys[i]);
            }
            first = column.nulls().nextClearBit(first + count);
        }
        return new ColumnRange(definition.id(), column.nulls().cardinality(), min, max);
    }

    /** The keys of some rows. Each kind has a loop of its own, to keep that loop tight. */
    public static void keysOf(ColumnType type, Column column, int first, int count, long[] keys) {
        if (column instanceof TextColumn text
                && text.isCoded()
                && text.strings().size() < count) {
            ByteStrings strings = text.strings();
            long[] ofEntries = new long[strings.size()];
            Arrays.setAll(ofEntries, entry -> keyOf(strings.data(), strings.start(entry), strings.end(entry)));
            for (int i = 0; i < count; i++) {
                keys[i] = ofEntries[text.entry(first + i)];
            }
        } else if (column instanceof TextColumn text) {
            for (int i = 0; i < count; i++) {
                keys[i] = keyOf(text.bytes(), text.start(first + i), text.end(first + i));
            }
        } else if (column instanceof BooleanColumn booleans) {
            for (int i = 0; i < count; i++) {
                keys[i] = booleans.get(first + i) ? 1 : 0;
            }
        } else if (type instanceof ColumnType.Real) {
            for (int i = 0; i < count; i++) {
                keys[i] = keyOf(((FixedColumn) column).getDouble(first + i));
            }
        } else if (type instanceof ColumnType.Decimal) {
            for (int i = 0; i < count; i++) {
                keys[i] = decimalKey(((FixedColumn) column).values(), (first + i) * 2 * Long.BYTES);
            }
        } else if (type instanceof ColumnType.TimestampTz) {
            for (int i = 0; i < count; i++) {
                keys[i] = ((FixedColumn) column).getInstant(first + i);
            }
        } else if (type instanceof ColumnType.Date) {
            for (int i = 0; i < count; i++) {
                keys[i] = ((FixedColumn) column).getInt(first + i);
            }
        } else {
            for (int i = 0; i < count; i++) {
                keys[i] = ((FixedColumn) column).getLong(first + i);
            }
        }
    }

    ColumnRange union(ColumnRange other) {
        return new ColumnRange(columnId, nulls + other.nulls, Math.min(min, other.min), Math.max(max, other.max));
    }

    public static byte[] pack(List<ColumnRange> ranges) {
        ByteBuffer packed = ByteBuffer.allocate(ranges.size() * PACKED_BYTES);
        ranges.forEach(range -> packed.putLong(range.columnId)
                .putLong(range.nulls)
                .putLong(range.min)
                .putLong(range.max));
        return packed.array();
    }

    public static List<ColumnRange> unpack(byte[] bytes) {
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
}
