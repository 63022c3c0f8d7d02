package dev.penstock.copy.typed;

import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.Utf8;
import java.util.Arrays;

/**
 * The decoded values of one Parquet column or Avro field. Booleans, integers and the bits of floats are in {@code
 * numbers}; byte arrays are ranges that point into the file's padded bytes. A null is 0 or an empty range.
 */
public final class DecodedValues {
    private static final byte[] NO_BYTES = new byte[SliceBuffer.PADDING];

    private final boolean holdsBytes;
    public long[] numbers = new long[0];
    public byte[][] arrays = new byte[0][];
    public int[] starts = new int[0];
    public int[] ends = new int[0];

    public DecodedValues(boolean holdsBytes) {
        this.holdsBytes = holdsBytes;
    }

    public boolean holdsBytes() {
        return holdsBytes;
    }

    public void reserve(int count) {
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

    public void setBytes(int index, byte[] array, int start, int length) {
        arrays[index] = array;
        starts[index] = start;
        ends[index] = start + length;
    }

    public void copy(int index, DecodedValues source, int sourceIndex) {
        if (holdsBytes) {
            arrays[index] = source.arrays[sourceIndex];
            starts[index] = source.starts[sourceIndex];
            ends[index] = source.ends[sourceIndex];
        } else {
            numbers[index] = source.numbers[sourceIndex];
        }
    }

    /** Looks up dictionary codes: copies {@code source[codes[i]]} to each index in the range. */
    public void gather(DecodedValues source, int[] codes, int from, int to) {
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

    public void clear(int index) {
        if (holdsBytes) {
            setBytes(index, NO_BYTES, 0, 0);
        } else {
            numbers[index] = 0;
        }
    }

    /** The length of the longest of the first {@code count} values. */
    public int longest(int count) {
        int longest = 0;
        for (int i = 0; holdsBytes && i < count; i++) {
            longest = Math.max(longest, ends[i] - starts[i]);
        }
        return longest;
    }

    public boolean isUtf8(int index) {
        try {
            Utf8.check(arrays[index], starts[index], ends[index]);
            return true;
        } catch (BadValueException invalid) {
            return false;
        }
    }

    public boolean areUtf8(int count) {
        for (int i = 0; i < count; i++) {
            if (!isUtf8(i)) {
                return false;
            }
        }
        return true;
    }
}
