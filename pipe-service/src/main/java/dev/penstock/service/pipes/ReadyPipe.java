package dev.penstock.service.pipes;

import dev.penstock.copy.plan.CopyPlan;
import dev.penstock.notifier.folder.FolderListener;
import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectInfo;
import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.files.FileRecords;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A pipe whose statement compiles, with the store that its files are in. */
public record ReadyPipe(Pipe definition, CopyPlan plan, ObjectStore source) {
    private static final Duration MAY_BE_UNFINISHED = Duration.ofSeconds(2);

    public QualifiedName name() {
        return definition.name();
    }

    /** What the catalog records of some files, which decides whether this pipe owes them a load. */
    public FileRecords recordsOf(List<String> locations, TableStore store) {
        return store.recordsOf(plan.table(), definition, source, locations);
    }

    public QualifiedName table() {
        return plan.table().name();
    }

    public Location location() {
        return plan.files().location();
    }

    /** Whether a listed file is one for the pipe to load. */
    public boolean takes(Location file) {
        return plan.files().covers(file)
                && !(file.scheme() == Location.Scheme.FILE && FolderListener.isUnfinished(file.key()));
    }

    /** Whether a listed file may still be being written, in which case the folder's watcher will announce it. */
    public boolean mayBeUnfinished(ObjectInfo object) {
        return watchesFolder()
                && Duration.between(object.modified(), Instant.now()).abs().compareTo(MAY_BE_UNFINISHED) < 0;
    }

    /**
     * Announces a listed file. A local file is announced without its ETag, since it may be listed while it is still
     * growing.
     */
    public Announcement announcement(ObjectInfo object) {
        Location file = source.locate(object.key());
        return new Announcement(
                name(),
                file.toString(),
                object.size(),
                file.scheme() == Location.Scheme.FILE ? "" : object.etag(),
                Instant.now());
    }

    /**
     * Looks up a file's current version. It falls back on a listing for a file that is denied, or whose name is not
     * valid UTF-8.
     */
    public Optional<ObjectInfo> lookUp(Location file) throws IOException {
        try {
            return isMisspelt(file) ? listed(file) : source.stat(file.key());
        } catch (ObjectStoreException.Denied | ObjectStoreException.Unreadable refused) {
            return listed(file);
        }
    }

    /** Whether the name may stand for bytes that are not UTF-8, which Java can list but not open. */
    static boolean isMisspelt(Location file) {
        return file.scheme() == Location.Scheme.FILE && file.key().indexOf('\uFFFD') >= 0;
    }

    private Optional<ObjectInfo> listed(Location file) throws IOException {
        List<ObjectInfo> found = new ArrayList<>();
        source.list(file.key(), object -> {
            if (object.key().equals(file.key())) {
                found.add(object);
            }
        });
        return found.stream().findFirst();
    }

    boolean watchesFolder() {
        return definition.autoIngest() && location().scheme() == Location.Scheme.FILE;
    }

    /** Whether the other covers the same files in the same way, so that a listing would find nothing new. */
    boolean isEquivalentTo(ReadyPipe other) {
        return definition.withPaused(false).equals(other.definition.withPaused(false))
                && plan.stage().equals(other.plan.stage())
                && table().equals(other.table());
    }
}
