package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.store.columns.TextColumn;
import java.util.BitSet;

/**
 * A column of text values, held as ranges of UTF-8 in one padded array with no object per value. A file format fills it
 * with one field of a window of records, and a converter reads it.
 */
public final class TextValues {
    private final BitSet nulls = new BitSet();
    private byte[] bytes = new byte[0];
    /** Each value's start in the low half and its end in the high, so that one load or store moves both. */
    private long[] ranges = new long[0];

    private int size;
    private boolean ascii;
    private boolean checkedJson;

    /** Resets to {@code count} unset values. Unless {@code knownAscii}, they may be invalid UTF-8. */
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

    /** Declares that every value is compact, valid JSON in valid UTF-8, so that it need not be checked again. */
    public void markCheckedJson() {
        checkedJson = true;
    }

    public boolean isCheckedJson() {
        return checkedJson;
    }

    /** Switches to another array, into which the caller has copied every value. */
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

    /** Appends values while they are already in the column's dictionary, and returns the first row not appended. */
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
