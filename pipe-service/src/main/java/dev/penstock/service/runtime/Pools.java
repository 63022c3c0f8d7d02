package dev.penstock.service.runtime;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** Stops thread pools. */
public final class Pools {
    private Pools() {}

    /** Lets running tasks end by themselves, since an interrupt would close their files. False if some still run. */
    public static boolean stop(ExecutorService pool, Duration patience) {
        pool.shutdown();
        try {
            return pool.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
