package dev.penstock.store.history;

import dev.penstock.objectstore.access.ByteRange;
import java.util.List;

/** Identifies one content of a file. Equal ETags mean equal content; otherwise size and checksum decide. */
public record FileVersion(long size, Checksum checksum, String etag) {
    /** A version that was not read to its end, and so has no checksum. */
    public static FileVersion unread(long size, String etag) {
        return new FileVersion(size, Checksum.NONE, etag);
    }

    /** The ranges that the checksum covers. */
    public List<ByteRange> checksummedRanges() {
        return ByteRange.complement(checksum.gaps(), size);
    }
}
