package dev.penstock.service.statements.session;

import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.transactions.OpenTransaction;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A session's transaction, from BEGIN to COMMIT or ROLLBACK. Once it has been rolled back for any other reason, the
 * session refuses statements until one of those two, so that the rest of a script cannot commit by itself. Thread-safe.
 */
public final class SessionTransaction {
    /** The SQLSTATE of a statement or a COMMIT that lost a race. Running the whole transaction again may succeed. */
    public static final String LOST_RACE = "40001";

    /** Held while a statement runs in the transaction, so that they run one at a time. */
    private final ReentrantLock busy = new ReentrantLock();

    private volatile @Nullable OpenTransaction open;
    private volatile @Nullable String rolledBackBecause;
    private CompletableFuture<Void> idleTimer = new CompletableFuture<>();

    /** Whether BEGIN has not yet been followed by COMMIT or ROLLBACK. */
    public boolean isActive() {
        return open != null || rolledBackBecause != null;
    }

    public @Nullable OpenTransaction current() {
        return open;
    }

    /** Does nothing if a transaction is active. */
    public synchronized void begin(Supplier<OpenTransaction> transaction) {
        if (!isActive()) {
            open = transaction.get();
        }
    }

    /**
     * Runs a statement of the active transaction, after any other that is running in it.
     *
     * @param maxIdle how long the transaction may then wait for its next statement
     */
    public Result run(Supplier<Result> statement, Duration maxIdle) {
        try {
            busy.lockInterruptibly();
        } catch (InterruptedException e) {
            throw Cancellation.interrupted();
        }
        try {
            idleTimer.complete(null);
            return statement.get();
        } finally {
            if (open != null) {
                startIdleTimer(maxIdle);
            }
            busy.unlock();
            releaseIfRolledBack();
        }
    }

    public void requireNotRolledBack() {
        if (rolledBackBecause != null) {
            throw new SqlException(
                    "090232",
                    "25000",
                    "The transaction was rolled back, because " + rolledBackBecause
                            + ". Run ROLLBACK, and start again.",
                    null);
        }
    }

    /** Commits and ends the transaction, or ends it and throws. Returns notices. Call it within {@link #run}. */
    public List<String> commit(String queryId) {
        OpenTransaction ending = open;
        String reason = rolledBackBecause;
        try {
            if (reason != null) {
                throw new SqlException(
                        "090232",
                        "40000",
                        "Nothing was committed. The transaction was rolled back, because " + reason + ".",
                        null);
            }
            if (ending == null) {
                return List.of();
            }
            CommitResult result = ending.commit(queryId);
            if (result instanceof CommitResult.Rejected rejected && rejected.conflict()) {
                throw lostRace("Nothing was committed. " + rejected.reason());
            }
            result.endsStatement("committed", true);
            return ending.notices();
        } finally {
            rollBack();
        }
    }

    /** Rolls back and ends the transaction. Call it within {@link #run}. */
    public synchronized void rollBack() {
        release();
        rolledBackBecause = null;
    }

    /** Rolls an open transaction back, as soon as no statement runs in it. The reason completes "because". */
    public void abort(String reason) {
        synchronized (this) {
            if (open != null && rolledBackBecause == null) {
                rolledBackBecause = reason;
            }
        }
        releaseIfRolledBack();
    }

    /** Records that the client believes a transaction to be open, which this session may never have had. */
    public synchronized void expectActive() {
        if (!isActive()) {
            rolledBackBecause =
                    "its session ended, or the daemon restarted, or another node of its cluster has answered";
        }
    }

    public static SqlException lostRace(String message) {
        return new SqlException("090233", LOST_RACE, message, null);
    }

    private void releaseIfRolledBack() {
        if (rolledBackBecause != null && busy.tryLock()) {
            try {
                release();
            } finally {
                busy.unlock();
            }
        }
    }

    private void release() {
        OpenTransaction ending = open;
        open = null;
        idleTimer.complete(null);
        if (ending != null) {
            ending.close();
        }
    }

    /** An idle transaction keeps other statements and compaction off its tables, and its client may be dead. */
    private void startIdleTimer(Duration maxIdle) {
        idleTimer = new CompletableFuture<Void>().orTimeout(maxIdle.toMillis(), TimeUnit.MILLISECONDS);
        var unused = idleTimer.exceptionallyAsync(timeout -> {
            abort("it was idle for longer than query-timeout");
            return null;
        });
    }
}
