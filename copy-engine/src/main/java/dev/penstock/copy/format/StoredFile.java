package dev.penstock.copy.format;

import java.io.IOException;
import java.io.InputStream;

/** One version of a file, as it is stored. */
public interface StoredFile {
    long size();

    /** The bytes from the start. It may be asked for once, and is the cheaper way, since it is summed as it is read. */
    InputStream stream() throws IOException;

    /** Some of the bytes, for a format that must seek. The caller closes the stream. */
    InputStream range(long offset, long length) throws IOException;
}
