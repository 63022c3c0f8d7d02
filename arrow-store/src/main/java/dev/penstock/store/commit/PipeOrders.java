package dev.penstock.store.commit;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadHistory;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.LoadedFiles;
import dev.penstock.store.history.RowCounts;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.queue.Announcement;
import dev.penstock.store.queue.FileQueue;
import dev.penstock.store.queue.SetAsideFiles;
import dev.penstock.store.queue.SetAsideFiles.Reason;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Carries out an operator's decisions about a pipe's files. Each call is one transaction. */
public final class PipeOrders {
    /** The version of a file that is to be skipped. */
    public record Version(String location, long size, String etag) {}

    private final Catalog catalog;
    private final Leases leases;
    private final FileQueue queue;
    private final SetAsideFiles setAside;

    public PipeOrders(Catalog catalog, Leases leases) {
        this.catalog = catalog;
        this.leases = leases;
        this.queue = new FileQueue(catalog, leases);
        this.setAside = new SetAsideFiles(catalog);
    }

    /** Forgets that the files failed, are held or were skipped, and makes them due at once. */
    public void requeue(QualifiedName pipe, QualifiedName table, List<Announcement> files, boolean reload) {
        catalog.write(handle -> {
            setAside.forget(
                    handle,
                    pipe,
                    table,
                    files.stream().map(Announcement::location).toList());
            return queue.hasten(handle, pipe, files, reload);
        });
    }

    /**
     * Marks versions as not to be loaded into the table, and gives those that it has not loaded meanwhile.
     *
     * @param seenAt on the catalog's clock: a file announced since may have another version, and stays queued
     */
    public List<Version> skip(QualifiedName pipe, Table table, List<Version> files, long seenAt) {
        List<String> locations = files.stream().map(Version::location).toList();
        return catalog.write(handle -> {
            // A batch that has one of the files in hand must start over, or it would load what is reported as skipped.
            queue.claimsOn(handle, table, locations).forEach(lease -> leases.revoke(handle, lease));
            queue.remove(handle, pipe, locations, seenAt);
            Map<String, LoadedFile> loaded = LoadedFiles.find(handle, table.name(), locations);
            Map<String, SetAside> known = SetAsideFiles.find(handle, pipe, table.name(), locations);
            List<Version> skipped = files.stream()
                    .filter(file -> isOpen(file.etag(), loaded.get(file.location()), known.get(file.location())))
                    .toList();
            record(handle, pipe, table, skipped);
            return skipped;
        });
    }

    /** Whether there is anything to skip: this version is neither loaded nor skipped, or a failure stands. */
    public static boolean isOpen(String etag, @Nullable LoadedFile loaded, @Nullable SetAside setAside) {
        if (setAside != null && setAside.reason().isTrouble()) {
            return true;
        }
        boolean skipped = setAside != null
                && setAside.reason() == Reason.SKIPPED
                && setAside.etag().equals(etag);
        return !skipped && (loaded == null || !loaded.version().etag().equals(etag));
    }

    private void record(Handle handle, QualifiedName pipe, Table table, List<Version> files) {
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
                    new FileVersion(file.size(), 0, file.etag()),
                    RowCounts.NONE,
                    null,
                    "Skipped by ALTER PIPE.",
                    now));
        }
        LoadHistory.append(handle, table.name(), pipe, lines);
        setAside.clear(
                handle,
                pipe,
                table.name(),
                files.stream().map(Version::location).toList());
        setAside.put(
                handle,
                pipe,
                table.name(),
                files.stream()
                        .map(file -> new SetAside(file.location(), Reason.SKIPPED, file.etag()))
                        .toList());
    }
}
