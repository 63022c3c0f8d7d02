package dev.penstock.copy.workers;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The memory that loads may hold, reserved before it is used.
 *
 * <p>It has two halves. What a large file holds from start to end comes from one, and what is held only until a parse
 * ends comes from the other. A brief reservation is always given back without its owner's help, so waiting for one
 * cannot deadlock, and a small file never waits for a large one to finish.
 */
public final class MemoryBudget {
    private static final int UNIT_BYTES = 1 << 10;

    private final int unitsPerHalf;
    private final Semaphore lasting;
    private final Semaphore brief;

    MemoryBudget(long bytes) {
        unitsPerHalf = (int) Math.min(bytes / 2 / UNIT_BYTES, Integer.MAX_VALUE);
        lasting = new Semaphore(unitsPerHalf, true);
        brief = new Semaphore(unitsPerHalf, true);
    }

    public Reservation reserveForFile(long bytes) {
        return new Reservation(lasting, bytes);
    }

    public Reservation reserveForParse(long bytes) {
        return new Reservation(brief, bytes);
    }

    public long totalBytes() {
        return 2L * unitsPerHalf * UNIT_BYTES;
    }

    public long reservedBytes() {
        return totalBytes() - ((long) lasting.availablePermits() + brief.availablePermits()) * UNIT_BYTES;
    }

    /** Memory that is held until this is closed, from any thread. */
    public final class Reservation implements AutoCloseable {
        private final Semaphore half;
        private final AtomicInteger units;

        /** More than there is waits for all of it, and so runs alone. */
        private Reservation(Semaphore half, long bytes) {
            this.half = half;
            this.units = new AtomicInteger((int) Math.min(bytes / UNIT_BYTES + 1, unitsPerHalf));
            half.acquireUninterruptibly(units.get());
        }

        @Override
        public void close() {
            half.release(units.getAndSet(0));
        }
    }
}
