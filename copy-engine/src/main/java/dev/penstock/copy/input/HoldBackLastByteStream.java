package dev.penstock.copy.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;

/**
 * Holds back the last byte of each read, so that a stream's final byte arrives alone. This works around the zstd
 * reader, which accepts EOF if any frame ended since its last read, and so would miss a truncated later frame.
 */
final class HoldBackLastByteStream extends PushbackInputStream {
    HoldBackLastByteStream(InputStream source) {
        super(source);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = super.read(bytes, offset, length);
        if (count > 1) {
            count--;
            unread(bytes[offset + count]);
        }
        return count;
    }
}
