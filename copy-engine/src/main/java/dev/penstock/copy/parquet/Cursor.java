package dev.penstock.copy.parquet;

import dev.penstock.store.columns.Bytes;

/** A range of bytes being read from its start. To pass its end is damage. */
final class Cursor {
    /** The array goes on at least this far past the end, so that a whole word can be loaded anywhere in the range. */
    static final int PADDING = 16;

    private final byte[] bytes;
    private final int end;
    private int at;

    Cursor(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.at = from;
        this.end = to;
    }

    byte[] bytes() {
        return bytes;
    }

    int position() {
        return at;
    }

    int remaining() {
        return end - at;
    }

    /** Passes some bytes, and gives the position of the first. */
    int take(long count) {
        Unreadable.check(count >= 0 && count <= end - at, "a page ends before its values do");
        int start = at;
        at += (int) count;
        return start;
    }

    /** Passes some bytes, and gives a cursor over them. */
    Cursor split(long count) {
        int start = take(count);
        return new Cursor(bytes, start, at);
    }

    Cursor copy() {
        return new Cursor(bytes, at, end);
    }

    int readByte() {
        return bytes[take(1)] & 0xFF;
    }

    int readInt() {
        return Bytes.getInt(bytes, take(Integer.BYTES));
    }

    long readVarint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = readByte();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw Unreadable.damaged("a number in a page has no end");
    }

    long readZigzag() {
        long encoded = readVarint();
        return (encoded >>> 1) ^ -(encoded & 1);
    }
}
