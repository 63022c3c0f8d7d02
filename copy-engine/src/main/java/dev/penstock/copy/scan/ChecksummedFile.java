package dev.penstock.copy.scan;

import dev.penstock.copy.format.StoredFile;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.objectstore.access.ByteRange;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.objectstore.transfer.RangeReader;
import dev.penstock.objectstore.transfer.ReadAheadMemory;
import dev.penstock.store.history.Checksum;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An open file that is read once from start to end, for its records and its checksum together. Long stretches that the
 * format does not need, such as Parquet columns that are not loaded, are gaps: they are neither read nor checksummed.
 */
public final class ChecksummedFile implements StoredFile, AutoCloseable {
    /** To read through less than this costs less than another request, and keeps the list of gaps short. */
    private static final int MIN_GAP_BYTES = 256 << 10;

    private final ObjectInfo version;
    private final Function<List<ByteRange>, RangeReader> open;
    /** The response that showed the version. It is open at the first byte, and the pass starts with it. */
    private final InputStream opened;

    private List<ByteRange> gaps = List.of();
    private @Nullable ForwardPass pass;

    private ChecksummedFile(ObjectInfo version, InputStream opened, Function<List<ByteRange>, RangeReader> open) {
        this.version = version;
        this.opened = opened;
        this.open = open;
    }

    public static ChecksummedFile of(ObjectInfo version, byte[] stored) {
        Location name = new Location(Location.Scheme.FILE, "", version.key());
        RangeReader.Source source = (offset, length) -> new ByteArrayInputStream(stored, (int) offset, (int) length);
        return new ChecksummedFile(
                version,
                new ByteArrayInputStream(stored),
                ranges -> new RangeReader(name, source, ranges, ReadAheadMemory.NONE));
    }

    /** The first bytes of a version as a file of their own, to find where a file that has grown should resume. */
    public static ChecksummedFile ofStart(ObjectInfo version, long bytes, MeteredSource store) throws IOException {
        return new ChecksummedFile(
                new ObjectInfo(version.key(), bytes, version.etag(), version.modified()),
                store.open(version, 0, bytes),
                ranges -> store.open(version, ranges));
    }

    public static ChecksummedFile of(ObjectStream opened, MeteredSource store) {
        return new ChecksummedFile(opened.version(), opened, ranges -> store.open(opened.version(), ranges));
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
        return pass().checksummed();
    }

    @Override
    public InputStream ranges(List<ByteRange> ranges) throws IOException {
        requireInside(ranges);
        return open.apply(ranges);
    }

    @Override
    public void willRead(List<ByteRange> ranges) throws IOException {
        gaps = ByteRange.complement(ByteRange.merge(ranges, 0), size()).stream()
                .filter(gap -> gap.length() >= MIN_GAP_BYTES)
                .toList();
        // The download goes on while the format waits for the memory of its first slice.
        pass().start();
    }

    @Override
    public InputStream nextRanges(List<ByteRange> ranges) throws IOException {
        requireInside(ranges);
        return pass().reaches(ranges) ? pass().read(ranges) : open.apply(ranges);
    }

    /** Reads the rest of the file, and returns the checksum of all of it but the gaps. */
    public Checksum checksum() throws IOException {
        return new Checksum(pass().checksummed().finish(), gaps);
    }

    @Override
    public void close() throws IOException {
        (pass == null ? opened : pass).close();
    }

    private ForwardPass pass() {
        if (pass == null) {
            List<ByteRange> stretches = ByteRange.complement(gaps, size());
            pass = new ForwardPass(stretches, open.apply(stretches).startingWith(opened, size()));
        }
        return pass;
    }

    private void requireInside(List<ByteRange> ranges) throws BadFileException {
        for (ByteRange range : ranges) {
            if (range.offset() < 0 || range.length() < 0 || range.length() > size() - range.offset()) {
                throw new BadFileException(
                        "The file points outside itself, so it is cut short or damaged. Upload it again.");
            }
        }
    }
}
