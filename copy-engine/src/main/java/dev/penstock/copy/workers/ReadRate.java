package dev.penstock.copy.workers;

import dev.penstock.objectstore.transfer.SilenceTimer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Measures whether an object store keeps up with one reader. Only the time in which the reader waits for it counts.
 * Thread-safe.
 */
public final class ReadRate {
    /** A store is slow once it has fallen this far behind a mebibyte, or ten requests, a second. */
    private static final long MAX_LAG_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long NANOS_PER_BYTE = TimeUnit.SECONDS.toNanos(1) >> 20;
    private static final long NANOS_PER_REQUEST = TimeUnit.MILLISECONDS.toNanos(100);

    /** Fewer bytes than this do not end a silence. */
    private static final int MIN_PROGRESS_BYTES = 4 << 10;

    private int waitingThreads;
    private long updated;
    private long lagNanos;
    private final SilenceTimer silence = new SilenceTimer(MIN_PROGRESS_BYTES);

    public synchronized void beginWait() {
        update();
        waitingThreads++;
        silence.beginWait();
    }

    public synchronized void endWait(long bytesRead) {
        update();
        waitingThreads--;
        silence.endWait();
        addProgress(bytesRead);
    }

    public synchronized void addProgress(long bytesRead) {
        update();
        lagNanos = Math.max(0, lagNanos - bytesRead * NANOS_PER_BYTE);
        silence.addBytes(bytesRead);
    }

    /** Counts a request that is over, since small files take time though they have few bytes. */
    public synchronized void endRequest() {
        update();
        lagNanos = Math.max(0, lagNanos - NANOS_PER_REQUEST);
        silence.reset();
    }

    public synchronized boolean isSlow() {
        update();
        return lagNanos > MAX_LAG_NANOS;
    }

    /** How long the reader has waited since the store last sent anything to speak of. */
    public synchronized Duration silence() {
        return silence.silence();
    }

    private void update() {
        long now = System.nanoTime();
        if (waitingThreads > 0) {
            // The lag is capped, so that a store which recovers soon stops counting as slow.
            lagNanos = Math.min(2 * MAX_LAG_NANOS, lagNanos + now - updated);
        }
        updated = now;
    }
}
