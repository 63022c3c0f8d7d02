package dev.penstock.copy.load;

import dev.penstock.copy.input.ContentChecksum;
import dev.penstock.objectstore.access.ByteRange;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.store.history.FileVersion;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** How a file's present content differs from what a table loaded of it. */
public enum ContentChange {
    NONE,
    /** The loaded bytes are still its first, and more follow. */
    GREW,
    OTHER;

    /** Opens ranges of the file's present version as one stream. */
    public interface Content {
        InputStream open(List<ByteRange> ranges) throws IOException;
    }

    /** Reads the bytes that were loaded again, unless the ETag or the size tells. */
    public static ContentChange between(FileVersion loaded, ObjectInfo current, Content content) throws IOException {
        if (current.etag().equals(loaded.etag())) {
            return NONE;
        }
        if (current.size() < loaded.size() || !hasChecksum(loaded, content)) {
            return OTHER;
        }
        return current.size() == loaded.size() ? NONE : GREW;
    }

    /** Whether the bytes that the loaded version's checksum covers are still the same. */
    public static boolean hasChecksum(FileVersion loaded, Content content) throws IOException {
        try (InputStream covered = content.open(loaded.checksummedRanges())) {
            return new ContentChecksum(covered).finish() == loaded.checksum().value();
        }
    }
}
