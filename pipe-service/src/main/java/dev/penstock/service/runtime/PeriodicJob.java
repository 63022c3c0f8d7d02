package dev.penstock.service.runtime;

import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wraps work that a scheduled executor repeats. A failure never ends the job, and only the first of a series, and the
 * recovery, are logged.
 */
public final class PeriodicJob implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(PeriodicJob.class);

    @FunctionalInterface
    public interface Work {
        void run() throws IOException;
    }

    private final String name;
    private final Duration backoff;
    private final Work work;
    private volatile boolean failing;
    private long failedAt;

    public PeriodicJob(String name, Duration backoff, Work work) {
        this.name = name;
        this.backoff = backoff;
        this.work = work;
    }

    String name() {
        return name;
    }

    boolean isFailing() {
        return failing;
    }

    @Override
    public void run() {
        if (failing && System.nanoTime() - failedAt < backoff.toNanos()) {
            return;
        }
        try {
            work.run();
            if (failing) {
                LOG.info("Upkeep of {} works again.", name);
            }
            failing = false;
        } catch (IOException | RuntimeException | Error e) {
            // A scheduled executor never reruns a task that has thrown.
            if (!failing) {
                LOG.warn("Upkeep of {} fails, and will be tried until it works: {}", name, e.getMessage());
            }
            failing = true;
            failedAt = System.nanoTime();
        }
    }
}
