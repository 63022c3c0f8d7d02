package dev.penstock.service.statements.control;

import dev.penstock.copy.input.ContentChecksum;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.store.history.FileVersion;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file that EXPLAIN FILE is about.
 *
 * @param source null if no stage reaches the file, or it could not be looked up
 * @param present its version in that source, if it is there
 */
record FoundFile(
        Location location,
        @Nullable ObjectStore source,
        @Nullable ObjectInfo present) {
    boolean isMissing() {
        return source != null && present == null;
    }

    /** Whether the file is there with other content than this. Reads it only if neither its ETag nor its size tells. */
    boolean differsFrom(FileVersion loaded) throws IOException {
        if (source == null || present == null || present.etag().equals(loaded.etag())) {
            return false;
        }
        if (present.size() != loaded.size()) {
            return true;
        }
        try (InputStream content = source.open(present, 0, present.size())) {
            return new ContentChecksum(content).finish() != loaded.checksum();
        }
    }
}
