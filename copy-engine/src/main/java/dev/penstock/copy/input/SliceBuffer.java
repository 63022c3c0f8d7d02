package dev.penstock.copy.input;

import dev.penstock.expressions.text.BadFileException;
import java.io.IOException;

/**
 * The memory for one slice of a file. The array has {@link #PADDING} extra bytes, which may be read but hold anything.
 */
public interface SliceBuffer {
    int PADDING = 128;

    byte[] bytes();

    default int capacity() {
        return bytes().length - PADDING;
    }

    /** Releases the memory. Later calls do nothing. */
    void release();

    /** Allocates buffers. Taking or growing one may block until memory is free. */
    interface Source {
        SliceBuffer take() throws IOException;

        /** Exchanges a buffer for a larger one with the same content. */
        SliceBuffer grow(SliceBuffer buffer, int capacity) throws IOException;

        /** The most memory that one slice can be given, however long it waits. */
        default long maxSliceBytes() {
            return Long.MAX_VALUE;
        }

        /**
         * Exchanges a buffer for one with the same content and at least the capacity, whose memory reservation also covers
         * the {@code unpackedBytes} that decoding it takes.
         */
        default SliceBuffer growToUnpack(SliceBuffer buffer, int capacity, long unpackedBytes) throws IOException {
            // Any grown buffer has several times its own size reserved.
            int needed = (int) Math.max(capacity, unpackedBytes / 2);
            return needed <= buffer.capacity() ? buffer : grow(buffer, needed);
        }

        /**
         * Fails the file if one slice could never be given this much memory.
         *
         * @param what completes "The file has ..." in the error, and {@code fix} follows that
         */
        default void requireRoom(long bytes, String what, String fix) throws BadFileException {
            long limit = Math.min(maxSliceBytes(), Integer.MAX_VALUE - PADDING);
            if (bytes > limit) {
                throw new BadFileException("The file has " + what + " that would take " + (bytes >> 20)
                        + " MiB to read, where the limit is " + (limit >> 20)
                        + " MiB, or half of the setting memory. Raise that, or " + fix + ".");
            }
        }
    }
}
