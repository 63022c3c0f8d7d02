package dev.penstock.copy.input;

import java.io.IOException;

/** Memory for one slice of a file. Its array has {@link #PADDING} more bytes, which readers may load but not trust. */
public interface SliceBuffer {
    int PADDING = 128;

    byte[] bytes();

    default int capacity() {
        return bytes().length - PADDING;
    }

    /** Hands the memory back. Later calls do nothing. */
    void release();

    /** Where buffers come from. Both methods may wait for memory. */
    interface Source {
        SliceBuffer take() throws IOException;

        /** Exchanges a buffer for a larger one with the same content. */
        SliceBuffer grow(SliceBuffer buffer, int capacity) throws IOException;
    }
}
