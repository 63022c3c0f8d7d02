package dev.penstock.copy.scan;

import dev.penstock.copy.format.StoredFile;
import dev.penstock.copy.input.ContentChecksum;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * An open file that computes its content checksum as it is read. Whatever the format did not read in order is read at
 * the end.
 */
public final class ChecksummedFile implements StoredFile, AutoCloseable {
    private interface Ranges {
        InputStream open(long offset, long length) throws IOException;
    }

    private final ObjectInfo version;
    private final InputStream whole;
    private final ContentChecksum summed;
    private final Ranges ranges;

    private ChecksummedFile(ObjectInfo version, InputStream whole, Ranges ranges) {
        this.version = version;
        this.whole = whole;
        this.summed = new ContentChecksum(whole);
        this.ranges = ranges;
    }

    public static ChecksummedFile of(ObjectInfo version, byte[] stored) {
        return new ChecksummedFile(
                version,
                new ByteArrayInputStream(stored),
                (offset, length) -> new ByteArrayInputStream(stored, (int) offset, (int) length));
    }

    /** The first bytes of a version, as a file of their own. */
    public static ChecksummedFile ofStart(ObjectInfo version, long bytes, MeteredSource store) throws IOException {
        return new ChecksummedFile(
                new ObjectInfo(version.key(), bytes, version.etag(), version.modified()),
                store.open(version, 0, bytes),
                (offset, length) -> store.open(version, offset, length));
    }

    public static ChecksummedFile of(ObjectStream opened, MeteredSource store) {
        return new ChecksummedFile(
                opened.version(), opened, (offset, length) -> store.open(opened.version(), offset, length));
    }

    public ObjectInfo version() {
        return version;
    }

    @Override
    public long size() {
        return version.size();
    }

    @Override
    public InputStream stream() {
        return summed;
    }

    @Override
    public InputStream range(long offset, long length) throws IOException {
        if (offset < 0 || length < 0 || length > size() - offset) {
            throw new BadFileException(
                    "The file points outside itself, so it is cut short or damaged. Upload it again.");
        }
        return ranges.open(offset, length);
    }

    /** Reads the rest of the file, and returns the checksum of all of it. */
    public long checksum() throws IOException {
        return summed.finish();
    }

    @Override
    public void close() throws IOException {
        whole.close();
    }
}
