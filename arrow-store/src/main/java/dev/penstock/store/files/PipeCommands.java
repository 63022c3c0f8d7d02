package dev.penstock.store.files;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Pipe;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadHistory;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.RowCounts;
import dev.penstock.store.history.SkippedFiles;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.FileQueue;
import dev.penstock.store.queue.QueueReader;
import dev.penstock.store.queue.SetAsideFiles;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Applies ALTER PIPE's REFRESH, RETRY, RELOAD and SKIP to the catalog. Each call is one transaction. */
public final class PipeCommands {
    /** The version of a file that is to be skipped. */
    public record Version(String location, long size, String etag) {}

    private final Catalog catalog;
    private final Leases leases;
    private final FileQueue queue;
    private final SetAsideFiles setAside;

    public PipeCommands(Catalog catalog, Leases leases) {
        this.catalog = catalog;
        this.leases = leases;
        this.queue = new FileQueue(catalog, leases);
        this.setAside = new SetAsideFiles(catalog);
    }

    /** Queues files at once, and clears their failures and holds. A reload also clears their skips. */
    public void requeue(QualifiedName pipe, QualifiedName table, List<Announcement> files, boolean reload) {
        requeue(pipe, table, files, reload, null);
    }

    /** Queues a reload of one version of a file. If the file has changed again by its turn, it is held. */
    public void reloadVersion(QualifiedName table, Announcement file, String etag) {
        requeue(file.pipe(), table, List.of(file), true, etag);
    }

    private void requeue(
            QualifiedName pipe,
            QualifiedName table,
            List<Announcement> files,
            boolean reload,
            @Nullable String onlyEtag) {
        List<String> locations = files.stream().map(Announcement::location).toList();
        commit(handle -> {
            setAside.clear(handle, pipe, null, locations);
            SkippedFiles.remove(handle, table, reload ? locations : List.of());
            int added = queue.expedite(handle, pipe, files, reload);
            if (reload) {
                SqlBatch versions =
                        new SqlBatch(handle, "UPDATE queue SET reload_etag = ? WHERE pipe = ? AND location = ?");
                locations.forEach(location -> versions.add(onlyEtag, pipe.toString(), location));
                versions.execute();
            }
            return added;
        });
    }

    /** Queues files as their events would. */
    public void refresh(QualifiedName pipe, List<Announcement> files) {
        commit(handle -> queue.announce(handle, pipe.toString(), files));
    }

    /** Ends a file's skip and queues it, so that it loads, fails or is held as if it had not been skipped. */
    public void undoSkip(QualifiedName table, Announcement file) {
        commit(handle -> {
            SkippedFiles.remove(handle, table, List.of(file.location()));
            return queue.expedite(handle, file.pipe(), List.of(file), false);
        });
    }

    /** Those of the files on which a skip would have an effect. */
    public List<Version> skippable(Pipe pipe, Table table, ObjectStore source, List<Version> files) {
        return catalog.read(handle -> skippable(handle, pipe, table, source, files));
    }

    /**
     * Marks versions as not to be loaded into the table, and returns those on which that had an effect. A running load
     * of one of them can no longer commit.
     *
     * @param seenAt on the catalog's clock: a file announced since may have another version, and stays queued
     */
    public List<Version> skip(Pipe definition, Table table, ObjectStore source, List<Version> files, long seenAt) {
        QualifiedName pipe = definition.name();
        return commit(handle -> {
            DefinitionStore.holdOffCommits(handle, table);
            List<Version> skipped = skippable(handle, definition, table, source, files);
            List<String> locations = skipped.stream().map(Version::location).toList();
            queue.remove(handle, pipe, locations, seenAt);
            setAside.clear(handle, pipe, table.name(), locations);
            List<Load> lines = linesFor(handle, table, skipped);
            LoadHistory.append(handle, table.name(), pipe, lines);
            SkippedFiles.put(handle, table.name(), lines);
            return skipped;
        });
    }

    /** A transaction that is rolled back if this thread's statement has been cancelled. */
    private <T> T commit(Function<Handle, T> work) {
        Cancellation cancellation = Cancellation.current();
        return catalog.write(handle -> {
            T result = work.apply(handle);
            cancellation.beginCommit();
            return result;
        });
    }

    private static List<Version> skippable(
            Handle handle, Pipe pipe, Table table, ObjectStore source, List<Version> files) {
        List<String> locations = files.stream().map(Version::location).toList();
        FileRecords known = FileRecords.find(handle, table, pipe, source, locations);
        Set<String> reloading = QueueReader.reloading(handle, pipe.name(), locations);
        return files.stream()
                .filter(file -> known.needsAttention(file.location())
                        || reloading.contains(file.location())
                        || known.stateOf(file.location(), file.etag()).needsReading())
                .toList();
    }

    private List<Load> linesFor(Handle handle, Table table, List<Version> files) {
        // The lease only gives the lines their ids.
        Lease lease = leases.create(handle, table);
        leases.markCommitted(handle, lease);
        Instant now = Instant.now();
        List<Load> lines = new ArrayList<>();
        for (Version file : files) {
            lines.add(new Load(
                    lease.loadId(lines.size()),
                    file.location(),
                    LoadStatus.SKIPPED,
                    FileVersion.unread(file.size(), file.etag()),
                    RowCounts.NONE,
                    null,
                    "Skipped by ALTER PIPE.",
                    now));
        }
        return lines;
    }
}
