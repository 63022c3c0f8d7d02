package dev.penstock.service.runtime;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** Stops thread pools. */
public final class ThreadPools {
    private ThreadPools() {}

    /**
     * Shuts a pool down without interrupting its tasks, which would close their files. Returns false if some outlast
     * the timeout.
     */
    public static boolean stop(ExecutorService pool, Duration timeout) {
        pool.shutdown();
        try {
            return pool.awaitTermination(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
