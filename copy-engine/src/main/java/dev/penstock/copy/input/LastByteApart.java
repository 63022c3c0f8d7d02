package dev.penstock.copy.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;

/**
 * Gives a stream's last byte in a read of its own. The zstd reader takes the end of its input for a proper one if any
 * frame has ended since it last read, and so would miss a later frame that is cut short.
 */
final class LastByteApart extends PushbackInputStream {
    LastByteApart(InputStream source) {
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
