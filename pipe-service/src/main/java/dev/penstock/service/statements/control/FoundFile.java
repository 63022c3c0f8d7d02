package dev.penstock.service.statements.control;

import dev.penstock.copy.load.ContentChange;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.transfer.RangeReader;
import dev.penstock.objectstore.transfer.ReadAheadMemory;
import dev.penstock.store.history.FileVersion;
import java.io.IOException;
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
        return source != null
                && present != null
                && (present.size() != loaded.size()
                        || ContentChange.between(
                                        loaded,
                                        present,
                                        ranges -> RangeReader.of(source, present, ranges, ReadAheadMemory.NONE))
                                != ContentChange.NONE);
    }
}
