package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.store.columns.TextColumn;
import java.util.BitSet;

/**
 * One field of a window's records, as ranges of UTF-8 in one padded array. A format fills it and a converter reads it,
 * with no object per value.
 */
public final class TextValues {
    private final BitSet nulls = new BitSet();
    private byte[] bytes = new byte[0];
    /** Each value's start in the low half and its end in the high, so that one load or store moves both. */
    private long[] ranges = new long[0];

    private int size;
    private boolean ascii;
    private boolean checkedJson;

    /** Starts over, with each value yet to be set. Unless they are known to be ASCII, they may be invalid UTF-8. */
    public void reset(byte[] source, int count, boolean knownAscii) {
        if (count > ranges.length) {
            ranges = new long[count];
        }
        nulls.clear();
        bytes = source;
        size = count;
        ascii = knownAscii;
        checkedJson = false;
    }

    /** Says that each value is compact, valid JSON in valid UTF-8, so that it need not be checked again. */
    public void markCheckedJson() {
        checkedJson = true;
    }

    public boolean isCheckedJson() {
        return checkedJson;
    }

    /** Points at another array, into which the caller has moved every value. */
    public void moveTo(byte[] source) {
        bytes = source;
    }

    public void set(int row, int start, int end) {
        ranges[row] = ((long) end << Integer.SIZE) | start;
    }

    public void setNull(int row) {
        nulls.set(row);
    }

    public int size() {
        return size;
    }

    public boolean isAscii() {
        return ascii;
    }

    public boolean isNull(int row) {
        return nulls.get(row);
    }

    /** The first null row from this one on, or {@link #size}. */
    public int nextNull(int row) {
        int next = nulls.nextSetBit(row);
        return next < 0 ? size : next;
    }

    /** The first row from this one on that is not null, or {@link #size}. */
    public int nextValue(int row) {
        return Math.min(nulls.nextClearBit(row), size);
    }

    public byte[] bytes() {
        return bytes;
    }

    /** Appends values from {@code first} on while the column has met them before, and gives the first row left. */
    public int appendKnownTo(TextColumn column, int first, int end) {
        return column.appendKnown(bytes, ranges, first, end);
    }

    public int start(int row) {
        return (int) ranges[row];
    }

    public int end(int row) {
        return (int) (ranges[row] >>> Integer.SIZE);
    }

    public String getString(int row) {
        return isNull(row) ? "" : new String(bytes, start(row), end(row) - start(row), UTF_8);
    }
}
