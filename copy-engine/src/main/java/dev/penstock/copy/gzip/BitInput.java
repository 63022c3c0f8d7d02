package dev.penstock.copy.gzip;

import dev.penstock.store.columns.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * A stream read as bits, lowest first. Past its end it gives zeros, so that the decoder's loop needs no test for the
 * end; {@link #requireNoOverrun} finds out afterwards.
 */
final class BitInput {
    /** More than one round of the decoder's loop reads. */
    private static final int MARGIN = 32;

    private static final int CAPACITY = 1 << 16;

    final byte[] bytes = new byte[CAPACITY + 2 * MARGIN];
    /** The next bit to read, counted from the start of {@link #bytes}. */
    int position;

    private final InputStream source;
    private int end;
    private boolean sourceEnded;

    BitInput(InputStream source) {
        this.source = source;
    }

    /** Reads more if need be, and returns the byte offset up to which the decoder may start another round. */
    int fill() throws IOException {
        int first = position >>> 3;
        if (!sourceEnded && end - first <= MARGIN) {
            System.arraycopy(bytes, first, bytes, 0, end - first);
            end -= first;
            position &= 7;
            while (!sourceEnded && end <= MARGIN) {
                int count = source.read(bytes, end, CAPACITY - end);
                sourceEnded = count < 0;
                end += Math.max(count, 0);
            }
            Arrays.fill(bytes, end, end + 2 * MARGIN, (byte) 0);
        }
        requireNoOverrun();
        return sourceEnded ? end + MARGIN / 2 : end - MARGIN / 2;
    }

    void requireNoOverrun() throws EOFException {
        if (position > end * Byte.SIZE) {
            throw new EOFException();
        }
    }

    /** At least 56 bits from the position on, without consuming them. */
    long peek() throws IOException {
        fill();
        return Bytes.getLong(bytes, position >>> 3) >>> (position & 7);
    }

    /** Consumes up to 32 bits. */
    long take(int count) throws IOException {
        long bits = peek() & ~(-1L << count);
        position += count;
        requireNoOverrun();
        return bits;
    }

    void skipToByte() {
        position = (position + 7) & -Byte.SIZE;
    }

    boolean isAtEnd() throws IOException {
        fill();
        return position == end * Byte.SIZE;
    }

    /** Copies at least one whole byte, and returns how many. */
    int copyBytes(byte[] target, int offset, int maxLength) throws IOException {
        if (isAtEnd()) {
            throw new EOFException();
        }
        int length = Math.min(maxLength, end - (position >>> 3));
        System.arraycopy(bytes, position >>> 3, target, offset, length);
        position += length * Byte.SIZE;
        return length;
    }
}
