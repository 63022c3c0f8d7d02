package dev.penstock.copy.workers;

import static java.util.Objects.requireNonNull;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.store.cancellation.Cancellation;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;
import org.apache.commons.io.function.IOFunction;

/**
 * The heap that reading files may use, reserved before it is allocated. It is split into pools by how long the memory
 * is held, so that a small file never waits for a large one to finish, and no load waits for a query.
 *
 * <p>Every wait can be cancelled. Memory that is tied up by a slow store is taken back when others need it; see
 * {@link MemoryPool}.
 */
public final class MemoryBudget {
    public enum Use {
        /** Held from the start to the end of a large file, a DELETE or a merge of segments. */
        FILE,
        /** Held by a load from reading a slice, or a group of small files, until it is parsed. */
        SLICE,
        /** Held by a query on staged files until it has pulled a slice's rows. */
        SCAN,
        /** Held from requesting a part of a remote file until it is read. Nobody waits for it. */
        READ_AHEAD
    }

    private final Map<Use, MemoryPool> pools = new EnumMap<>(Use.class);

    MemoryBudget(long bytes) {
        pools.put(Use.FILE, new MemoryPool(Use.FILE, bytes / 8 * 3));
        pools.put(Use.SLICE, new MemoryPool(Use.SLICE, bytes / 2));
        pools.put(Use.SCAN, new MemoryPool(Use.SCAN, bytes / 8));
        pools.put(Use.READ_AHEAD, new MemoryPool(Use.READ_AHEAD, bytes / 4));
    }

    /**
     * Opens an account for a reader of the store. It is cancelled with this thread's work.
     *
     * @param client the pipe or statement that it works for
     */
    public MemoryAccount open(Object client, ObjectStore store) {
        return new MemoryAccount(this, client, store.locate(""), Cancellation.current(), false);
    }

    /** Runs work under an account of its own, and once more from its start if that is evicted. */
    public <T> T run(Object client, ObjectStore store, IOFunction<MemoryAccount, T> work) throws IOException {
        try (MemoryAccount first = open(client, store)) {
            try {
                return first.run(() -> work.apply(first));
            } catch (MemoryAccount.EvictedException e) {
                try (MemoryAccount second = first.reopenInSlowLane()) {
                    return second.run(() -> work.apply(second));
                }
            }
        }
    }

    /** Reserves memory for rewriting segments, which reads no stage and so is never evicted. */
    public Reservation reserveForRewrite(long bytes) {
        try (MemoryAccount account = new MemoryAccount(this, new Object(), null, Cancellation.current(), false)) {
            return account.reserve(Use.FILE, bytes);
        }
    }

    /** Whether a load is waiting for memory, other than one that waits its turn in a slow lane. */
    public boolean isShort() {
        return pool(Use.FILE).isShort() || pool(Use.SLICE).isShort();
    }

    public long totalBytes() {
        return pools.values().stream().mapToLong(MemoryPool::capacity).sum();
    }

    public long reservedBytes() {
        return pools.values().stream().mapToLong(MemoryPool::reservedBytes).sum();
    }

    MemoryPool pool(Use use) {
        return requireNonNull(pools.get(use));
    }
}
