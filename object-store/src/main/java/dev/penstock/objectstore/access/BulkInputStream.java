package dev.penstock.objectstore.access;

import java.io.IOException;
import java.io.InputStream;

/** A stream that implements only the read into an array, and reads a single byte through that. */
public abstract class BulkInputStream extends InputStream {
    @Override
    public abstract int read(byte[] target, int offset, int length) throws IOException;

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }
}
