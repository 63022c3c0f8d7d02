package dev.penstock.objectstore.transfer;

import java.time.Duration;

/**
 * Measures how long callers have waited for a store since it last made progress. Time in which nobody waits does not
 * count, so a slow consumer is not mistaken for a slow store. Not thread-safe.
 */
public final class SilenceTimer {
    private final int minProgressBytes;
    private int waiters;
    private long waitStarted;
    private long earlierWaitNanos;
    private long bytesSinceReset;

    /** The timer resets each time that {@code minProgressBytes} have been transferred. */
    public SilenceTimer(int minProgressBytes) {
        this.minProgressBytes = minProgressBytes;
    }

    public void beginWait() {
        if (waiters++ == 0) {
            waitStarted = System.nanoTime();
        }
    }

    public void endWait() {
        if (--waiters == 0) {
            earlierWaitNanos += System.nanoTime() - waitStarted;
        }
    }

    public void addBytes(long bytes) {
        bytesSinceReset += bytes;
        if (bytesSinceReset >= minProgressBytes) {
            reset();
        }
    }

    public void reset() {
        bytesSinceReset = 0;
        earlierWaitNanos = 0;
        waitStarted = System.nanoTime();
    }

    public Duration silence() {
        return Duration.ofNanos(earlierWaitNanos + (waiters == 0 ? 0 : System.nanoTime() - waitStarted));
    }
}
