package dev.penstock.copy.workers;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * The memory that loads may hold, reserved before it is used.
 *
 * <p>It has two halves. What a large file holds from start to end comes from one, and what is held only until a parse
 * ends comes from the other. A brief reservation is always given back without its owner's help, so waiting for one
 * cannot deadlock, and a small file never waits for a large one to finish.
 */
public final class MemoryBudget {
    private static final int UNIT_BYTES = 1 << 10;
    private static final int MILLIS_BETWEEN_LOOKS = 200;

    private final int unitsPerHalf;
    private final Semaphore lasting;
    private final Semaphore brief;

    MemoryBudget(long bytes) {
        unitsPerHalf = (int) Math.min(bytes / 2 / UNIT_BYTES, Integer.MAX_VALUE);
        lasting = new Semaphore(unitsPerHalf, true);
        brief = new Semaphore(unitsPerHalf, true);
    }

    /** The wait may last as long as another file takes, so a load that is stopped leaves it, holding nothing. */
    public Reservation reserveForFile(long bytes, BooleanSupplier stopped) {
        int units = unitsOf(bytes);
        boolean interrupted = false;
        boolean acquired = false;
        while (!acquired && !stopped.getAsBoolean()) {
            try {
                acquired = lasting.tryAcquire(units, MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return new Reservation(lasting, acquired ? units : 0);
    }

    public Reservation reserveForParse(long bytes) {
        int units = unitsOf(bytes);
        brief.acquireUninterruptibly(units);
        return new Reservation(brief, units);
    }

    /** Whether something is waiting for its share. */
    public boolean isShort() {
        return lasting.hasQueuedThreads() || brief.hasQueuedThreads();
    }

    public long totalBytes() {
        return 2L * unitsPerHalf * UNIT_BYTES;
    }

    public long reservedBytes() {
        return totalBytes() - ((long) lasting.availablePermits() + brief.availablePermits()) * UNIT_BYTES;
    }

    /** More than there is waits for all of it, and so runs alone. */
    private int unitsOf(long bytes) {
        return (int) Math.min(bytes / UNIT_BYTES + 1, unitsPerHalf);
    }

    /** Memory that is held until this is closed, from any thread. */
    public static final class Reservation implements AutoCloseable {
        private final Semaphore half;
        private final AtomicInteger units;

        private Reservation(Semaphore half, int units) {
            this.half = half;
            this.units = new AtomicInteger(units);
        }

        @Override
        public void close() {
            half.release(units.getAndSet(0));
        }
    }
}
