package dev.penstock.store.commit;

import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.queue.FileQueue;
import dev.penstock.store.segments.Rewrite;
import dev.penstock.store.segments.SegmentCatalog;
import dev.penstock.store.segments.Warehouse;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one transaction that changes segments, writes the history and dequeues; and the clean-up when it does not come. */
public final class Committer {
    private static final Logger LOG = LoggerFactory.getLogger(Committer.class);

    private static final int MAX_REWRITES = 3;

    @FunctionalInterface
    private interface Attempt {
        void run() throws IOException;
    }

    private static class Conflict extends RuntimeException {
        Conflict(String reason) {
            super(reason, null, false, false);
        }
    }

    private static final class Overtaken extends Conflict {
        Overtaken() {
            super(
                    "Another writer kept changing the same rows. Pause the pipes that replace or reload files, and try again.");
        }
    }

    private final Catalog catalog;
    private final Warehouse warehouse;
    private final DefinitionStore definitions;
    private final Leases leases;
    private final SegmentCatalog segments;

    private final FileQueue queue;
    private final FileLedger ledger;

    public Committer(Catalog catalog, Warehouse warehouse, DefinitionStore definitions, Leases leases) {
        this.catalog = catalog;
        this.warehouse = warehouse;
        this.definitions = definitions;
        this.leases = leases;
        this.segments = new SegmentCatalog(catalog, warehouse);

        this.queue = new FileQueue(catalog, leases);
        this.ledger = new FileLedger(catalog, queue);
    }

    /** Ends the commit's lease, one way or the other. */
    public CommitResult commit(Commit commit) {
        return settle(commit.lease(), () -> commitLoad(commit));
    }

    /** Ends a merge's lease, one way or the other. */
    public CommitResult commitMerge(Rewrite merge) {
        return settle(
                merge.lease(),
                () -> write(
                        merge,
                        handle -> require(
                                !leases.isRewriting(handle, merge.table()), "A DELETE or a replacement comes first.")));
    }

    public Deletion startDeletion(Table table) {
        return new Deletion(this, segments.rewrite(leases.open(table, Leases.Purpose.REWRITE), table));
    }

    CommitResult commitDeletion(Rewrite deletion) {
        return settle(deletion.lease(), () -> write(deletion, deletion::countAsDeleted));
    }

    private CommitResult settle(Lease lease, Attempt attempt) {
        try {
            attempt.run();
            leases.letGo(lease);
            return new CommitResult.Done();
        } catch (Conflict | StoreException | IOException failure) {
            String reason = String.valueOf(failure.getMessage());
            try {
                // The commit may have gone through with only its reply lost. Revoking tells, and settles it for good.
                return revoke(lease)
                        ? new CommitResult.Rejected(reason, failure instanceof Conflict)
                        : new CommitResult.Done();
            } catch (StoreException e) {
                return new CommitResult.Unknown(reason);
            }
        } catch (RuntimeException | Error unexpected) {
            // A lease that stayed held would be renewed for ever, and its files never load.
            abandon(lease);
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

    /** Ends the lease of a writer that died. */
    public void clearUpAfter(Lease lease) {
        queue.releaseAfterCrash(lease);
        abandon(lease);
    }

    /** Takes away the right to commit, and only then deletes. False if the lease has committed. */
    private boolean revoke(Lease lease) {
        leases.letGo(lease);
        try (Cancellation.Scope cleanUp = Cancellation.shield()) {
            boolean revoked = catalog.write(handle -> {
                boolean uncommitted = leases.revoke(handle, lease);
                queue.release(handle, lease);
                return uncommitted;
            });
            if (revoked) {
                deleteSegmentsOf(lease);
            }
            return revoked;
        }
    }

    private void deleteSegmentsOf(Lease lease) {
        try {
            warehouse.deleteAllOf(lease);
            leases.forget(lease);
        } catch (IOException | StoreException e) {
            LOG.warn("The segments of batch {} will be deleted later: {}", lease.id(), e.getMessage());
        }
    }

    /** If another writer takes a segment that holds replaced rows, only the rewrite is done again, and not the load. */
    private void commitLoad(Commit commit) throws IOException {
        Map<Long, Long> replacements = ledger.replacements(commit);
        for (int tries = 1; ; tries++) {
            Rewrite rewrite = segments.rewrite(commit.lease(), commit.table());
            rewrite.removeLoads(replacements.keySet());
            try {
                write(rewrite, handle -> {
                    require(
                            ledger.record(handle, commit, replacements),
                            "Another load, or a skip, of the same file came first.");
                    SegmentCatalog.add(handle, commit.table(), commit.segments());
                });
                return;
            } catch (Overtaken overtaken) {
                if (tries == MAX_REWRITES) {
                    throw overtaken;
                }
                rewrite.discard();
                leases.markRewriting(commit.lease());
            }
        }
    }

    private void write(Rewrite rewrite, Consumer<Handle> alongside) {
        Table table = rewrite.table();
        Cancellation cancellation = Cancellation.current();
        catalog.write(handle -> {
            require(leases.markCommitted(handle, rewrite.lease()), "The load took so long that its lease was revoked.");
            require(definitions.holds(handle, table), "Table " + table.name() + " changed during the load.");
            if (!rewrite.apply(handle)) {
                throw new Overtaken();
            }
            alongside.accept(handle);
            cancellation.beginCommit();
            return rewrite;
        });
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new Conflict(otherwise);
        }
    }
}
