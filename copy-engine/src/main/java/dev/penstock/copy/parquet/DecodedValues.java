package dev.penstock.copy.parquet;

import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.Utf8;
import java.util.Arrays;

/**
 * The decoded values of one Parquet column. Booleans, integers and the bits of floats are in {@code numbers}; byte
 * arrays are ranges that point into the pages. A null is 0 or an empty range.
 */
final class DecodedValues {
    private static final byte[] NO_BYTES = new byte[ByteCursor.PADDING];

    private final boolean holdsBytes;
    long[] numbers = new long[0];
    byte[][] arrays = new byte[0][];
    int[] starts = new int[0];
    int[] ends = new int[0];

    DecodedValues(boolean holdsBytes) {
        this.holdsBytes = holdsBytes;
    }

    void reserve(int count) {
        int capacity = holdsBytes ? starts.length : numbers.length;
        if (count <= capacity) {
            return;
        }
        int larger = Math.max(count, 2 * capacity);
        if (holdsBytes) {
            arrays = Arrays.copyOf(arrays, larger);
            starts = Arrays.copyOf(starts, larger);
            ends = Arrays.copyOf(ends, larger);
        } else {
            numbers = Arrays.copyOf(numbers, larger);
        }
    }

    void setBytes(int index, byte[] array, int start, int length) {
        arrays[index] = array;
        starts[index] = start;
        ends[index] = start + length;
    }

    void copy(int index, DecodedValues source, int sourceIndex) {
        if (holdsBytes) {
            arrays[index] = source.arrays[sourceIndex];
            starts[index] = source.starts[sourceIndex];
            ends[index] = source.ends[sourceIndex];
        } else {
            numbers[index] = source.numbers[sourceIndex];
        }
    }

    /** Looks up dictionary codes: copies {@code source[codes[i]]} to each index in the range. */
    void gather(DecodedValues source, int[] codes, int from, int to) {
        if (holdsBytes) {
            for (int i = from; i < to; i++) {
                copy(i, source, codes[i]);
            }
        } else {
            for (int i = from; i < to; i++) {
                numbers[i] = source.numbers[codes[i]];
            }
        }
    }

    void clear(int index) {
        if (holdsBytes) {
            setBytes(index, NO_BYTES, 0, 0);
        } else {
            numbers[index] = 0;
        }
    }

    /** The length of the longest of the first {@code count} values. */
    int longest(int count) {
        int longest = 0;
        for (int i = 0; holdsBytes && i < count; i++) {
            longest = Math.max(longest, ends[i] - starts[i]);
        }
        return longest;
    }

    boolean isUtf8(int index) {
        try {
            Utf8.check(arrays[index], starts[index], ends[index]);
            return true;
        } catch (BadValueException invalid) {
            return false;
        }
    }

    boolean areUtf8(int count) {
        for (int i = 0; i < count; i++) {
            if (!isUtf8(i)) {
                return false;
            }
        }
        return true;
    }
}
