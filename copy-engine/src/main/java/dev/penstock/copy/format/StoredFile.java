package dev.penstock.copy.format;

import dev.penstock.objectstore.access.ByteRange;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** One version of a file, as it is stored. */
public interface StoredFile {
    long size();

    /** Opens the whole file, at most once. A format that uses this does not use {@link #nextRanges}. */
    InputStream stream() throws IOException;

    /** Opens byte ranges as one stream, for a format that must seek. Any thread may call it, and closes the stream. */
    InputStream ranges(List<ByteRange> ranges) throws IOException;

    default InputStream range(long offset, long length) throws IOException {
        return ranges(List.of(new ByteRange(offset, length)));
    }

    /**
     * Declares every byte that the records depend on, before any call of {@link #nextRanges}. Those bytes may then be
     * read ahead, and the others need not be read at all.
     */
    default void willRead(List<ByteRange> ranges) throws IOException {}

    /**
     * Like {@link #ranges}, for the one thread that works through the file. Ranges that come in the file's order are
     * read once, for the records and the checksum together.
     */
    default InputStream nextRanges(List<ByteRange> ranges) throws IOException {
        return ranges(ranges);
    }
}
