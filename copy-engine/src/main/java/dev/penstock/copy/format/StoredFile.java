package dev.penstock.copy.format;

import java.io.IOException;
import java.io.InputStream;

/** One version of a file, as it is stored. */
public interface StoredFile {
    long size();

    /** Opens the whole file, at most once. Prefer this to {@link #range}: it computes the checksum as it reads. */
    InputStream stream() throws IOException;

    /** Opens a byte range, for a format that must seek. The caller closes the stream. */
    InputStream range(long offset, long length) throws IOException;
}
