package dev.penstock.store.commit;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.commit.FileOutcome.AlreadyLoaded;
import dev.penstock.store.commit.FileOutcome.Loaded;
import dev.penstock.store.commit.FileOutcome.NotLoaded;
import dev.penstock.store.commit.FileOutcome.Postponed;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadHistory;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.history.LoadedFiles;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.queue.Claim;
import dev.penstock.store.queue.FileQueue;
import dev.penstock.store.queue.SetAsideFiles;
import dev.penstock.store.queue.SetAsideFiles.Reason;
import dev.penstock.store.queue.SetAsideFiles.SetAside;
import dev.penstock.store.segments.Rewrite;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.SegmentCatalog;
import dev.penstock.store.segments.Warehouse;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one transaction that adds segments, writes the history and dequeues; and the clean-up when it does not come. */
public final class Committer {
    private static final Logger LOG = LoggerFactory.getLogger(Committer.class);

    private static final class Conflict extends RuntimeException {
        Conflict(String reason) {
            super(reason, null, false, false);
        }
    }

    private final Catalog catalog;
    private final Warehouse warehouse;
    private final DefinitionStore definitions;
    private final Leases leases;
    private final SegmentCatalog segments;
    private final LoadedFiles loadedFiles;
    private final FileQueue queue;
    private final SetAsideFiles setAside;

    public Committer(Catalog catalog, Warehouse warehouse, DefinitionStore definitions, Leases leases) {
        this.catalog = catalog;
        this.warehouse = warehouse;
        this.definitions = definitions;
        this.leases = leases;
        this.segments = new SegmentCatalog(catalog, warehouse);
        this.loadedFiles = new LoadedFiles(catalog);
        this.queue = new FileQueue(catalog, leases);
        this.setAside = new SetAsideFiles(catalog);
    }

    /** Ends the commit's lease, one way or the other. */
    public CommitResult commit(Commit commit) {
        try {
            Rewrite rewrite = withoutReplacedRows(commit);
            catalog.write(handle -> apply(handle, commit, rewrite));
            leases.letGo(commit.lease());
            return new CommitResult.Done();
        } catch (Conflict | StoreException | IOException failure) {
            String reason = String.valueOf(failure.getMessage());
            try {
                // The commit may have gone through with only its reply lost. Revoking tells, and settles it for good.
                return revoke(commit.lease())
                        ? new CommitResult.Rejected(reason, failure instanceof Conflict)
                        : new CommitResult.Done();
            } catch (StoreException e) {
                return new CommitResult.Unknown(reason);
            }
        } catch (RuntimeException | Error unexpected) {
            // A lease that stayed held would be renewed for ever, and its files never load.
            abandon(commit.lease());
            throw unexpected;
        }
    }

    /** Ends a lease that has nothing to commit: its files go back to the queue and its segments are deleted. */
    public void abandon(Lease lease) {
        try {
            revoke(lease);
        } catch (StoreException e) {
            LOG.warn("Clean-up after batch {} must wait: {}", lease.id(), e.getMessage());
        }
    }

    /** Takes away the right to commit, and only then deletes. False if the lease has committed. */
    private boolean revoke(Lease lease) {
        leases.letGo(lease);
        boolean revoked = catalog.write(handle -> {
            boolean uncommitted = leases.revoke(handle, lease);
            queue.release(handle, lease);
            return uncommitted;
        });
        if (revoked) {
            try {
                warehouse.deleteAllOf(lease);
                leases.forget(lease);
            } catch (IOException | StoreException e) {
                LOG.warn("The segments of batch {} will be deleted later: {}", lease.id(), e.getMessage());
            }
        }
        return revoked;
    }

    private Rewrite withoutReplacedRows(Commit commit) throws IOException {
        Set<Long> replaced = commit.files().stream()
                // Rows that went into another generation are gone, or are now another table's.
                .filter(file -> file instanceof Loaded loaded
                        && loaded.seen() != null
                        && loaded.seen().generation() == commit.table().generation())
                .map(Committer::replacedLoad)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        return replaced.isEmpty()
                ? Rewrite.NONE
                : Rewrite.without(replaced, segments.holding(replaced), warehouse, commit.lease(), commit.table());
    }

    private Commit apply(Handle handle, Commit commit, Rewrite rewrite) {
        Table table = commit.table();
        require(leases.markCommitted(handle, commit.lease()), "The load took so long that its lease was revoked.");
        require(definitions.holds(handle, table), "Table " + table.name() + " changed during the load.");
        require(
                loadedFiles.compareAndSet(handle, table.name(), swaps(commit)),
                "Another load of the same file came first.");
        for (Segment segment : rewrite.retired()) {
            require(segments.retire(handle, segment), "Another load rewrote the same segment first.");
        }
        segments.add(handle, table, rewrite.added());
        segments.add(handle, table, commit.segments());

        Claim claim = commit.claim();
        List<LoadHistory.Entry> lines = commit.files().stream()
                .flatMap(file -> file.line().map(load -> new LoadHistory.Entry(load, replacedLoad(file))).stream())
                .toList();
        LoadHistory.append(handle, table.name(), claim == null ? null : claim.pipe(), lines);
        setAside.clear(
                handle,
                table.name(),
                commit.files().stream()
                        .filter(Committer::settlesTrouble)
                        .map(FileOutcome::location)
                        .toList());
        if (commit.queryId() != null) {
            LoadHistory.noteCopyJob(handle, commit.queryId(), table.name(), commit.lease());
        }
        if (claim != null) {
            setAside.put(handle, claim.pipe(), table.name(), troubled(commit));
            queue.settle(handle, claim, retries(commit));
        }
        return commit;
    }

    private static List<LoadedFiles.Swap> swaps(Commit commit) {
        List<LoadedFiles.Swap> swaps = new ArrayList<>();
        for (FileOutcome file : commit.files()) {
            if (file instanceof Loaded loaded) {
                LoadedFile next = new LoadedFile(
                        loaded.load().id(),
                        commit.table().generation(),
                        loaded.load().version());
                swaps.add(new LoadedFiles.Swap(file.location(), loaded.seen(), next));
            } else if (file instanceof AlreadyLoaded same) {
                // Even with the same ETag: if other content was loaded meanwhile, this file needs another look.
                LoadedFile seen = same.seen();
                FileVersion version =
                        new FileVersion(seen.version().size(), seen.version().checksum(), same.etag());
                swaps.add(new LoadedFiles.Swap(
                        file.location(), seen, new LoadedFile(seen.loadId(), seen.generation(), version)));
            }
        }
        return swaps;
    }

    private static List<SetAside> troubled(Commit commit) {
        return commit.files().stream()
                .filter(file -> file instanceof NotLoaded && !settlesTrouble(file))
                .flatMap(file -> file.line().stream())
                .map(load -> new SetAside(
                        load.location(), reasonFor(load), load.version().etag()))
                .toList();
    }

    private static Reason reasonFor(Load load) {
        if (load.status() == LoadStatus.HELD) {
            return Reason.HELD;
        }
        return load.error() != null && load.error().isOfAccess() ? Reason.UNREADABLE : Reason.FAILED;
    }

    private static Map<String, Duration> retries(Commit commit) {
        Map<String, Duration> retries = new HashMap<>();
        for (FileOutcome file : commit.files()) {
            if (file instanceof Postponed postponed) {
                retries.put(file.location(), postponed.delay());
            }
        }
        return retries;
    }

    private static boolean settlesTrouble(FileOutcome file) {
        return file instanceof Loaded
                || file instanceof AlreadyLoaded
                || (file instanceof NotLoaded gone && gone.load().status() == LoadStatus.MISSING);
    }

    private static @Nullable Long replacedLoad(FileOutcome file) {
        return file instanceof Loaded loaded && loaded.replaces()
                ? requireNonNull(loaded.seen()).loadId()
                : null;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new Conflict(otherwise);
        }
    }
}
