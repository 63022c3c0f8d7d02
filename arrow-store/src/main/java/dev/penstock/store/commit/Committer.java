package dev.penstock.store.commit;

import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.ConflictException;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.queue.FileQueue;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.streams.StreamPositions;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.VersionWriter;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one way to change rows or definitions: commits a {@link Transaction} under a lease, or cleans up after it. */
public final class Committer {
    private static final Logger LOG = LoggerFactory.getLogger(Committer.class);

    /** A participant throws this to have its transaction prepared again. The lease and its segments stay. */
    static final class PrepareAgain extends RuntimeException {
        PrepareAgain() {
            super(null, null, false, false);
        }
    }

    private final Catalog catalog;
    private final Warehouse warehouse;
    private final DefinitionStore definitions;
    private final Leases leases;
    private final FileQueue queue;
    private final List<Consumer<Transaction>> listeners = new CopyOnWriteArrayList<>();

    public Committer(Catalog catalog, Warehouse warehouse, DefinitionStore definitions, Leases leases) {
        this.catalog = catalog;
        this.warehouse = warehouse;
        this.definitions = definitions;
        this.leases = leases;
        this.queue = new FileQueue(catalog, leases);
    }

    /** Registers a listener that is told of each transaction that this node has committed. It must not block. */
    public void afterEachCommit(Consumer<Transaction> listener) {
        listeners.add(listener);
    }

    public boolean hasListeners() {
        return !listeners.isEmpty();
    }

    /** Commits one change, provided that its table is still defined as the writer saw it. Ends the lease either way. */
    public CommitResult commit(Lease lease, TableChange change, @Nullable String queryId, Participant... others) {
        return commit(
                lease,
                () -> new Transaction(
                        List.of(change),
                        Stream.concat(Stream.of(stillDefined(change.table())), Stream.of(others))
                                .toList(),
                        queryId));
    }

    /** Commits the transaction that the supplier prepares, with the segments that were written under the lease. Ends the lease either way. */
    public CommitResult commit(Lease lease, Supplier<Transaction> prepare) {
        return commit(List.of(lease), prepare);
    }

    /** The same for a transaction that has written under several leases, at least one. */
    public CommitResult commit(List<Lease> all, Supplier<Transaction> prepare) {
        try {
            while (!write(all, prepare.get())) {
                Cancellation.check();
            }
            all.forEach(leases::stopRenewing);
            return new CommitResult.Done();
        } catch (ConflictException | StoreException failure) {
            String reason = String.valueOf(failure.getMessage());
            try {
                // The commit may have gone through with only its reply lost. Revoking tells which, and settles it for
                // good.
                return revoke(all.get(0))
                        ? new CommitResult.Rejected(reason, failure instanceof ConflictException)
                        : new CommitResult.Done();
            } catch (StoreException e) {
                return new CommitResult.Unknown(reason);
            } finally {
                all.subList(1, all.size()).forEach(this::abandon);
            }
        } catch (RuntimeException | Error unexpected) {
            // A lease that stayed held would be renewed for ever, and its files never load.
            all.forEach(this::abandon);
            throw unexpected;
        }
    }

    /**
     * Opens a lease for a statement that removes or rewrites rows, and waits until the earlier such leases on the table have
     * ended. Loads and inserts do not wait.
     */
    public Lease takeTurn(Table table) {
        return takeTurn(table, null);
    }

    /**
     * The same for a transaction, which gives the first turn that it holds, if any.
     *
     * @throws ConflictException if it would wait for a transaction that waits for it
     */
    public Lease takeTurn(Table table, @Nullable Lease firstTurn) {
        Lease lease = leases.openTurn(table, firstTurn);
        try {
            leases.awaitTurn(lease);
            return lease;
        } catch (RuntimeException | Error e) {
            abandon(lease);
            throw e;
        }
    }

    /** Opens a lease for one of several commits that a statement makes while it holds its {@linkplain #takeTurn turn}. */
    public Lease leaseWithinTurn(Table table) {
        return leases.open(table, Leases.Purpose.EXCLUSIVE);
    }

    /** Rejects a transaction if the table's definition has changed, and keeps it from changing until the commit. */
    public Participant stillDefined(Table table) {
        return handle -> ConflictException.require(
                definitions.holds(handle, table),
                "Table " + table.name() + " changed while its rows were being written.");
    }

    /** Saves a draft, or has the transaction prepared again if the definitions have changed since the draft was made. */
    public static Participant saving(Draft draft) {
        return handle -> {
            if (!DefinitionStore.save(handle, draft)) {
                throw new PrepareAgain();
            }
            StreamPositions.follow(handle, draft);
        };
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
    public void cleanUpAfter(Lease lease) {
        queue.releaseAfterCrash(lease);
        abandon(lease);
    }

    /** Takes away the right to commit, and only then deletes. False if the lease has committed. */
    private boolean revoke(Lease lease) {
        leases.stopRenewing(lease);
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

    /** False if the transaction must be prepared again. */
    private boolean write(List<Lease> all, Transaction transaction) {
        Cancellation cancellation = Cancellation.current();
        try {
            catalog.write(handle -> {
                ConflictException.require(
                        all.stream().allMatch(lease -> leases.markCommitted(handle, lease)),
                        "The load took so long that its lease was revoked.");
                transaction.participants().forEach(participant -> participant.checkAndWrite(handle));
                // Last, since other writers to a table wait from here until the commit.
                VersionWriter.write(handle, catalog.dialect(), transaction.changes(), transaction.queryId());
                cancellation.beginCommit();
                return true;
            });
            listeners.forEach(listener -> listener.accept(transaction));
            return true;
        } catch (PrepareAgain e) {
            return false;
        }
    }
}
