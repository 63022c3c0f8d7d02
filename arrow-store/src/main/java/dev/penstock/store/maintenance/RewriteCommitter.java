package dev.penstock.store.maintenance;

import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.ConflictException;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.commit.Committer;
import dev.penstock.store.commit.Participant;
import dev.penstock.store.commit.Transaction;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.versions.TableChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Commits compaction's rewrites between the statements that remove rows, since moving the rows that one of those has
 * found would make it start again. A rewrite holds the table's turn only for its commit.
 */
final class RewriteCommitter {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(5);
    private static final String BUSY = "A statement is changing the table's rows.";

    private final Catalog catalog;
    private final Leases leases;
    private final Committer committer;

    /** By table id, the lease that kept the turn for longer than a rewrite could wait. */
    private final Map<Long, Long> blockers = new ConcurrentHashMap<>();

    RewriteCommitter(Catalog catalog, Leases leases, Committer committer) {
        this.catalog = catalog;
        this.leases = leases;
        this.committer = committer;
    }

    /** Whether the statement or open transaction that outlasted the last wait is still there, so that a copy would be wasted. */
    boolean isBlocked(Table table) {
        Long blocker = blockers.get(table.id());
        if (blocker != null && !turnHolder(table).equals(Optional.of(blocker))) {
            blockers.remove(table.id());
        }
        return blockers.containsKey(table.id());
    }

    /** Ends the lease either way. */
    CommitResult commit(Lease lease, TableChange rewrite, Duration maxWait) {
        Table table = rewrite.table();
        List<Lease> held = new ArrayList<>(List.of(lease));
        boolean mayCommit = false;
        try {
            if (turnHolder(table).isPresent()) {
                held.add(leases.open(table, Leases.Purpose.EXCLUSIVE));
            }
            mayCommit = held.size() == 1 || awaitTurn(table, held.get(1), maxWait);
        } finally {
            if (!mayCommit) {
                held.forEach(committer::abandon);
            }
        }
        if (!mayCommit) {
            return new CommitResult.Rejected(BUSY, true);
        }
        Participant nobodyCameFirst = handle -> ConflictException.require(
                held.size() > 1 || leases.turnHolder(handle, table).isEmpty(), BUSY);
        return committer.commit(
                held,
                () -> new Transaction(List.of(rewrite), List.of(committer.stillDefined(table), nobodyCameFirst), null));
    }

    private boolean awaitTurn(Table table, Lease turn, Duration maxWait) {
        long deadline = System.nanoTime() + maxWait.toNanos();
        while (true) {
            long holder = turnHolder(table).orElse(turn.id());
            if (holder >= turn.id()) {
                return true;
            }
            if (System.nanoTime() - deadline > 0) {
                blockers.put(table.id(), holder);
                return false;
            }
            try {
                Thread.sleep(POLL_INTERVAL.toMillis());
            } catch (InterruptedException e) {
                throw Cancellation.interrupted();
            }
        }
    }

    private Optional<Long> turnHolder(Table table) {
        return catalog.read(handle -> leases.turnHolder(handle, table));
    }
}
