package dev.penstock.store.leases;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One writer's right to commit once. The ids of its loads and segments derive from the lease's id, so they are unique
 * and known before the commit.
 */
public final class Lease {
    private static final int ORDINAL_BITS = 24;
    /** The most files, and the most segments, that one commit holds. */
    public static final int CAPACITY = 1 << ORDINAL_BITS;

    private final long id;
    private final long generation;
    private final AtomicInteger segments = new AtomicInteger();

    Lease(long id, long generation) {
        this.id = id;
        this.generation = generation;
    }

    public long id() {
        return id;
    }

    public long generation() {
        return generation;
    }

    /** The id of the load of the writer's n-th file. */
    public long loadId(int ordinal) {
        return id << ORDINAL_BITS | Objects.checkIndex(ordinal, CAPACITY);
    }

    public long newSegmentId() {
        return loadId(segments.getAndIncrement());
    }

    /** The lease that a load or a segment was written under. */
    public static long idOf(long loadOrSegmentId) {
        return loadOrSegmentId >> ORDINAL_BITS;
    }

    public static int ordinalOf(long loadOrSegmentId) {
        return (int) (loadOrSegmentId % CAPACITY);
    }
}
