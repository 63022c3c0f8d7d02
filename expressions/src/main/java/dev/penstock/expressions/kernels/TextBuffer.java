package dev.penstock.expressions.kernels;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.TextColumn;
import java.util.Arrays;

/** Builds one text value from pieces, and fails the row if it passes the size limit. */
public final class TextBuffer {
    private byte[] bytes = new byte[0];
    private int size;

    public TextBuffer emptied() {
        size = 0;
        return this;
    }

    public TextBuffer append(byte[] source, int from, int to) {
        reserve(to - from);
        System.arraycopy(source, from, bytes, size, to - from);
        size += to - from;
        return this;
    }

    public TextBuffer append(Row row, int argument) {
        return append(row.bytes(argument), row.start(argument), row.end(argument));
    }

    public TextBuffer append(String text) {
        byte[] encoded = text.getBytes(UTF_8);
        return append(encoded, 0, encoded.length);
    }

    public TextBuffer appendByte(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
        return this;
    }

    public TextBuffer appendDigits(long value) {
        if (value < 0) {
            appendByte('-');
        }
        int first = size;
        for (long rest = value; rest != 0 || size == first; rest /= 10) {
            appendByte('0' + (int) Math.abs(rest % 10));
        }
        for (int left = first, right = size - 1; left < right; left++, right--) {
            byte digit = bytes[left];
            bytes[left] = bytes[right];
            bytes[right] = digit;
        }
        return this;
    }

    public void writeTo(Column result) {
        ((TextColumn) result).append(bytes, 0, size);
    }

    private void reserve(int count) {
        if (count > bytes.length - size) {
            Results.checkValueSize((long) size + count);
            // The limit is a power of two, like the capacity, so a value that fits the array is within the limit.
            bytes = Arrays.copyOf(bytes, Math.max(256, Integer.highestOneBit(size + count - 1) << 1));
        }
    }
}
