package dev.penstock.store.commit;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.LoadedFiles;
import dev.penstock.store.history.SkippedFiles;
import dev.penstock.store.queue.SetAsideFiles;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * What a table has loaded of some files, and what keeps others out of it, at one moment and by location.
 *
 * @param skipped ETags
 */
public record FileRecords(Map<String, LoadedFile> loaded, Map<String, SetAside> setAside, Map<String, String> skipped) {
    /** What binds a load into the table, by a pipe or, with none, by a statement. */
    public static FileRecords find(
            Handle handle, @Nullable QualifiedName pipe, QualifiedName table, List<String> locations) {
        return new FileRecords(
                LoadedFiles.find(handle, table, locations),
                pipe == null ? Map.of() : SetAsideFiles.find(handle, pipe, table, locations),
                SkippedFiles.find(handle, table, locations));
    }

    public boolean isLoaded(String location, String etag) {
        LoadedFile has = loaded.get(location);
        return has != null && has.version().etag().equals(etag);
    }

    /** A restore or a remount changes a local file's ETag, which must not bring in what was meant to stay out. */
    public boolean isSkipped(String location, String etag, ObjectStore source) {
        String skip = skipped.get(location);
        return skip != null && source.isSameOrCopy(skip, etag);
    }

    /** Whether a failure or a hold of some version waits to be settled. */
    public boolean isTroubled(String location) {
        SetAside aside = setAside.get(location);
        return aside != null && aside.reason().isTrouble();
    }
}
