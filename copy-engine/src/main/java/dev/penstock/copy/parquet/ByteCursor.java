package dev.penstock.copy.parquet;

import dev.penstock.store.columns.Bytes;

/** A cursor over a range of bytes. Reading past its end is reported as a corrupt file. */
final class ByteCursor {
    /** The array extends at least this far past the range, so that eight bytes can be loaded from anywhere in it. */
    static final int PADDING = 16;

    private final byte[] bytes;
    private final int end;
    private int at;

    ByteCursor(byte[] bytes, int from, int to) {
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

    /** Consumes {@code count} bytes, and returns the position of the first. */
    int take(long count) {
        ParquetReadException.check(count >= 0 && count <= end - at, "a page ends before its values do");
        int start = at;
        at += (int) count;
        return start;
    }

    /** Consumes {@code count} bytes, and returns a cursor over them. */
    ByteCursor split(long count) {
        int start = take(count);
        return new ByteCursor(bytes, start, at);
    }

    ByteCursor copy() {
        return new ByteCursor(bytes, at, end);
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
        throw ParquetReadException.corrupt("a number in a page has no end");
    }

    long readZigzag() {
        long encoded = readVarint();
        return (encoded >>> 1) ^ -(encoded & 1);
    }
}
