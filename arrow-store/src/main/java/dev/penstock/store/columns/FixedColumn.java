package dev.penstock.store.columns;

import dev.penstock.store.types.ColumnType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;

/**
 * A column of fixed-width values: 4 bytes for dates, 16 for decimals and TIMESTAMP_TZ, and 8 for other numbers and times.
 *
 * <p>A TIMESTAMP_TZ is a 128-bit integer that sorts by instant. Its high half is the instant, and its low half is the
 * offset in seconds plus {@link #OFFSET_BIAS}.
 */
public final class FixedColumn extends Column {
    /** A day in seconds, which is added to the offset of a TIMESTAMP_TZ so that the low half is never negative. */
    public static final int OFFSET_BIAS = 86_400;

    private final int width;
    private byte[] values;

    public FixedColumn(int width, byte[] values, int size, BitSet nulls) {
        super(size, nulls);
        this.width = width;
        this.values = values;
    }

    /** The bytes per value, or 0 for a type that another kind of column holds. */
    public static int widthOf(ColumnType type) {
        if (type instanceof ColumnType.Date) {
            return Integer.BYTES;
        }
        if (type instanceof ColumnType.Decimal || type instanceof ColumnType.TimestampTz) {
            return 2 * Long.BYTES;
        }
        boolean isLong = type instanceof ColumnType.Whole
                || type instanceof ColumnType.Real
                || type instanceof ColumnType.Time
                || type instanceof ColumnType.Timestamp;
        return isLong ? Long.BYTES : 0;
    }

    public int width() {
        return width;
    }

    public byte[] values() {
        return values;
    }

    public int getInt(int row) {
        return Bytes.getInt(values, row * Integer.BYTES);
    }

    public long getLong(int row) {
        return Bytes.getLong(values, row * Long.BYTES);
    }

    public double getDouble(int row) {
        return Double.longBitsToDouble(getLong(row));
    }

    /** The digits of a decimal, without its scale. */
    public BigInteger getUnscaled(int row) {
        long low = Bytes.getLong(values, row * width);
        long high = Bytes.getLong(values, row * width + Long.BYTES);
        return high == low >> 63
                ? BigInteger.valueOf(low)
                : new BigInteger(
                        ByteBuffer.allocate(width).putLong(high).putLong(low).array());
    }

    /** The instant of a TIMESTAMP_TZ, in the unit of its precision. */
    public long getInstant(int row) {
        return getLong(2 * row + 1);
    }

    /** The seconds by which the wall clock of a TIMESTAMP_TZ is ahead of UTC. */
    public int getOffsetSeconds(int row) {
        return (int) getLong(2 * row) - OFFSET_BIAS;
    }

    /** Makes room for more rows, so that a loop which appends them never has to. */
    public void reserve(int rows) {
        if ((size + rows) * width > values.length) {
            values = Bytes.withCapacity(values, (size + rows) * width);
        }
    }

    /**
     * Adds a row, and returns its offset. Passing a constant width lets the JIT turn the multiplication into a shift.
     */
    private int extend(int knownWidth) {
        int offset = size * knownWidth;
        if (offset + knownWidth > values.length) {
            reserve(1);
        }
        size++;
        return offset;
    }

    public void appendInt(int value) {
        int offset = extend(Integer.BYTES);
        Bytes.setInt(values, offset, value);
    }

    public void appendLong(long value) {
        int offset = extend(Long.BYTES);
        Bytes.setLong(values, offset, value);
    }

    /**
     * Appends without a capacity check, after {@link #reserve}. A loop with no call to grow the array keeps its state
     * in registers.
     */
    public void appendReserved(long value) {
        Bytes.setLong(values, size * Long.BYTES, value);
        size++;
    }

    public void appendLongs(long[] numbers, int count) {
        reserve(count);
        ByteBuffer.wrap(values).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(size, numbers, 0, count);
        size += count;
    }

    /** Turns a row that was appended as 0 into a NULL. */
    public void setNull(int row) {
        nulls.set(row);
    }

    public void appendDouble(double value) {
        appendLong(Double.doubleToRawLongBits(value));
    }

    public void appendUnscaled(BigInteger value) {
        appendUnscaled(value.longValue(), value.shiftRight(Long.SIZE).longValue());
    }

    /** Appends a decimal's digits as the two halves of a 128-bit number. */
    public void appendUnscaled(long low, long high) {
        int offset = extend(width);
        Bytes.setLong(values, offset, low);
        Bytes.setLong(values, offset + Long.BYTES, high);
    }

    public void appendTimestampTz(long instant, int offsetSeconds) {
        appendUnscaled((long) offsetSeconds + OFFSET_BIAS, instant);
    }

    @Override
    public void appendRows(Column source, int first, int end) {
        reserve(end - first);
        System.arraycopy(((FixedColumn) source).values, first * width, values, size * width, (end - first) * width);
        BitSet absent = source.nulls.get(first, end);
        for (int row = absent.nextSetBit(0); row >= 0; row = absent.nextSetBit(row + 1)) {
            nulls.set(size + row);
            Arrays.fill(values, (size + row) * width, (size + row + 1) * width, (byte) 0);
        }
        size += end - first;
    }

    @Override
    public long byteSize() {
        return (long) size * width;
    }

    @Override
    void appendPlaceholder() {
        int offset = extend(width);
        // Stale bytes could be a rejected row's, and would compress badly.
        Arrays.fill(values, offset, offset + width, (byte) 0);
    }

    @Override
    void appendValue(Column source, int row) {
        int offset = extend(width);
        System.arraycopy(((FixedColumn) source).values, row * width, values, offset, width);
    }

    @Override
    void moveValues(int from, int to, int count) {
        System.arraycopy(values, from * width, values, to * width, count * width);
    }
}
