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
         * Grows a buffer to at least the capacity, and until its memory reservation also covers {@code unpackedBytes}
         * of decompressed data. A grown buffer reserves several times its own size, so half of those bytes is enough.
         *
         * @param what completes "The file has ..." in the error for too large a slice, and {@code fix} follows that
         */
        default SliceBuffer growToUnpack(SliceBuffer buffer, int capacity, long unpackedBytes, String what, String fix)
                throws IOException {
            long limit = Math.min(maxSliceBytes(), Integer.MAX_VALUE - PADDING);
            long needed = Math.max(capacity, unpackedBytes / 2);
            if (needed <= buffer.capacity()) {
                return buffer;
            }
            if (needed + unpackedBytes > limit) {
                throw new BadFileException(
                        "The file has " + what + " that would take " + ((needed + unpackedBytes) >> 20)
                                + " MiB to read, where the limit is " + (limit >> 20)
                                + " MiB, or half of the setting memory. Raise that, or " + fix + ".");
            }
            return grow(buffer, (int) needed);
        }
    }
}
