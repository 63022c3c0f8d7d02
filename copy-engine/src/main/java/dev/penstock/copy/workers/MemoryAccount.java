package dev.penstock.copy.workers;

import dev.penstock.copy.workers.MemoryBudget.Use;
import dev.penstock.objectstore.access.Location;
import dev.penstock.store.cancellation.Cancellation;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The handle through which one reader of a stage, such as the load of a large file, reserves memory. It also tracks the
 * reader's {@link ReadRate}, by which a {@link MemoryPool} decides to evict it. Thread-safe.
 */
public final class MemoryAccount implements AutoCloseable {
    /** The work was stopped to free its memory, and is to start again under {@link #reopenInSlowLane}. */
    public static final class EvictedException extends RuntimeException {
        EvictedException(Exception interruption) {
            super("The reader was evicted.", interruption);
        }
    }

    private final MemoryBudget budget;
    private final Object client;
    private final @Nullable Location store;
    private final Cancellation parent;
    private final boolean inSlowLane;
    private final Cancellation cancellation = new Cancellation();
    private final Cancellation.Scope link;
    private final ReadRate rate = new ReadRate();
    private volatile boolean evicted;

    MemoryAccount(
            MemoryBudget budget, Object client, @Nullable Location store, Cancellation parent, boolean inSlowLane) {
        this.budget = budget;
        this.client = client;
        this.store = store;
        this.parent = parent;
        this.inSlowLane = inSlowLane;
        this.link = parent.onCancel(cancellation::cancel);
    }

    /**
     * Runs a part of the account's work on this thread.
     *
     * @throws EvictedException if it failed after an eviction
     * @throws CancellationException if it failed after a cancellation
     */
    public <T> T run(IOSupplier<T> work) throws IOException {
        try (Cancellation.Scope bound = cancellation.bind()) {
            Cancellation.check();
            return work.get();
        } catch (IOException | RuntimeException failure) {
            if (parent.isCancelled()) {
                throw new CancellationException("The work was cancelled.");
            }
            if (evicted) {
                throw new EvictedException(failure);
            }
            throw failure;
        }
    }

    /** An account for the same work, which is never evicted, and waits for room in the slow lanes instead. */
    public MemoryAccount reopenInSlowLane() {
        return new MemoryAccount(budget, client, store, parent, true);
    }

    /** Waits for the memory, unless the thread's work is cancelled. */
    public Reservation reserve(Use use, long bytes) {
        return budget.pool(use).reserve(this, bytes);
    }

    /** Null if it would have to wait. */
    public @Nullable Reservation tryReserve(Use use, long bytes) {
        return budget.pool(use).tryReserve(this, bytes);
    }

    long capacity(Use use) {
        return budget.pool(use).capacity();
    }

    public ReadRate rate() {
        return rate;
    }

    /** Whether the reader is held up by its store, now or so much before that it was evicted. */
    public boolean isSlow() {
        return inSlowLane || evicted || rate.isSlow();
    }

    public boolean isInSlowLane() {
        return inSlowLane;
    }

    /** Its reservations stay until each is closed. */
    @Override
    public void close() {
        link.close();
    }

    Object client() {
        return client;
    }

    @Nullable
    Location store() {
        return store;
    }

    void evict() {
        evicted = true;
        cancellation.cancel();
    }
}
