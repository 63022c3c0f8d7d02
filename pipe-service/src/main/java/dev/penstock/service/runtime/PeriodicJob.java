package dev.penstock.service.runtime;

import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Work that a scheduled executor repeats. No failure ends it, and a run of failures is logged at its start and end. */
public final class PeriodicJob implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(PeriodicJob.class);

    @FunctionalInterface
    public interface Work {
        void run() throws IOException;
    }

    private final String name;
    private final Duration restAfterFailure;
    private final Work work;
    private volatile boolean failing;
    private long failedAt;

    public PeriodicJob(String name, Duration restAfterFailure, Work work) {
        this.name = name;
        this.restAfterFailure = restAfterFailure;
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
        if (failing && System.nanoTime() - failedAt < restAfterFailure.toNanos()) {
            return;
        }
        try {
            work.run();
            if (failing) {
                LOG.info("Upkeep of {} works again.", name);
            }
            failing = false;
        } catch (IOException | RuntimeException | Error e) {
            // The executor would never run the job again after anything that got out.
            if (!failing) {
                LOG.warn("Upkeep of {} fails, and will be tried until it works: {}", name, e.getMessage());
            }
            failing = true;
            failedAt = System.nanoTime();
        }
    }
}
