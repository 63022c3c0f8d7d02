package dev.penstock.copy.load;

import dev.penstock.copy.input.ContentChecksum;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStream;
import dev.penstock.store.history.FileVersion;
import java.io.IOException;
import org.apache.commons.io.function.IOSupplier;

/** How a file's present content differs from what a table loaded of it. */
public enum ContentChange {
    NONE,
    /** The loaded bytes are still its first, and more follow. */
    GREW,
    OTHER;

    /** Reads as many bytes as were loaded, unless the ETag or the size tells. */
    public static ContentChange between(FileVersion loaded, ObjectInfo current, IOSupplier<ObjectStream> firstBytes)
            throws IOException {
        if (current.etag().equals(loaded.etag())) {
            return NONE;
        }
        if (current.size() < loaded.size()) {
            return OTHER;
        }
        try (ObjectStream start = firstBytes.get()) {
            if (new ContentChecksum(start).finish() != loaded.checksum()) {
                return OTHER;
            }
        }
        return current.size() == loaded.size() ? NONE : GREW;
    }
}
