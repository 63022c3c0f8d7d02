package dev.penstock.store.files;

import static java.util.Objects.requireNonNull;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.LoadedFiles;
import dev.penstock.store.history.SkippedFiles;
import dev.penstock.store.queue.SetAsideFiles;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog records of some files, for one pipe or for a COPY, and the one place that decides from this whether a
 * file needs loading. Events, listings, COPY, ALTER PIPE and EXPLAIN FILE all ask {@link #stateOf}.
 *
 * @param pipe null for a COPY
 * @param source the store that the files are in
 * @param loaded by location, what the table was given, or failing that what an earlier table of its name last was
 * @param loadedByOthers by location, what the other tables that have had its name last loaded
 * @param skipped the ETags that ALTER PIPE has skipped, by location
 */
public record FileRecords(
        Table table,
        @Nullable Pipe pipe,
        ObjectStore source,
        Map<String, LoadedFile> loaded,
        Map<String, LoadedFile> loadedByOthers,
        Map<String, SetAside> setAside,
        Map<String, String> skipped) {
    public static FileRecords find(
            Handle handle, Table table, @Nullable Pipe pipe, ObjectStore source, List<String> locations) {
        Map<String, LoadedFile> loaded = new HashMap<>();
        Map<String, LoadedFile> byOthers = new HashMap<>();
        LoadedFiles.forEach(
                handle,
                table.name(),
                locations,
                (location, file) -> (file.generation() == table.generation() ? loaded : byOthers)
                        .merge(location, file, LoadedFile::later));
        byOthers.forEach(loaded::putIfAbsent);
        return new FileRecords(
                table,
                pipe,
                source,
                loaded,
                pipe == null ? Map.of() : byOthers,
                pipe == null ? Map.of() : SetAsideFiles.find(handle, pipe.name(), table.name(), locations),
                SkippedFiles.find(handle, table.name(), locations));
    }

    public FileState stateOf(String location, String etag) {
        if (isSkipped(location, etag)) {
            return FileState.SKIPPED;
        }
        SetAside aside = setAside.get(location);
        if (aside != null) {
            return stateOf(aside, etag);
        }
        LoadedFile earlier = earlierLoad(location);
        if (hasEtag(earlier, etag) || hasEtag(loadedByOthers.get(location), etag)) {
            return FileState.LOADED;
        }
        return earlier != null || skipped.containsKey(location) ? FileState.CHANGED : FileState.NEW;
    }

    /** Whether any version of the file is kept from being read. If none is, a load need not ask for its ETag first. */
    public boolean keepsOutSomeVersion(String location) {
        SetAside aside = setAside.get(location);
        return earlierLoad(location) != null
                || skipped.containsKey(location)
                || (aside != null && !stateOf(aside, aside.etag()).needsReading());
    }

    /** The records that bind a RELOAD: only a skip does. */
    public FileRecords forReload() {
        return new FileRecords(table, pipe, source, Map.of(), Map.of(), Map.of(), skipped);
    }

    /** The records that bind a COPY with FORCE: none. */
    public FileRecords forForcedCopy() {
        return new FileRecords(table, pipe, source, Map.of(), Map.of(), Map.of(), Map.of());
    }

    /**
     * The loaded content that keeps the file from loading again. A pipe heeds whatever a table of this name has loaded. A
     * COPY heeds only what the table holds, so it loads the files again after a TRUNCATE.
     */
    public @Nullable LoadedFile earlierLoad(String location) {
        LoadedFile file = loaded.get(location);
        return file != null && (pipe != null || file.isHeldBy(table)) ? file : null;
    }

    /** What becomes of new content, other than growth, under the name of a loaded file. */
    public Pipe.OnFileChange onFileChange() {
        return pipe == null ? Pipe.OnFileChange.APPEND : pipe.onFileChange();
    }

    /** Whether a failure or a hold of some version waits for an operator. */
    public boolean needsAttention(String location) {
        SetAside aside = setAside.get(location);
        return aside != null && aside.reason().needsAttention();
    }

    private static boolean hasEtag(@Nullable LoadedFile file, String etag) {
        return file != null && file.version().etag().equals(etag);
    }

    /** A restore or a remount changes a local file's ETag, which must not bring in what was meant to stay out. */
    private boolean isSkipped(String location, String etag) {
        String skip = skipped.get(location);
        return skip != null && source.isSameOrCopy(skip, etag);
    }

    private FileState stateOf(SetAside aside, String etag) {
        boolean same = aside.etag().equals(etag);
        return switch (aside.reason()) {
            case OLDER ->
                !requireNonNull(pipe).backfill() && source.isSameOrCopy(aside.etag(), etag)
                        ? FileState.OLDER
                        : FileState.CHANGED;
            case HELD -> same && onFileChange() == Pipe.OnFileChange.HOLD ? FileState.HELD : FileState.CHANGED;
            case HELD_FOR_ROWS -> same ? FileState.HELD : FileState.CHANGED;
            case FAILED, RELOAD_FAILED -> same ? FileState.FAILED : FileState.CHANGED;
            case UNREADABLE -> same ? FileState.UNREADABLE : FileState.CHANGED;
            case OF_ANOTHER_TABLE -> FileState.CHANGED;
        };
    }
}
