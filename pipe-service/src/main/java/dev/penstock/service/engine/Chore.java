package dev.penstock.service.engine;

import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Work that is done again and again. Trouble is logged when it begins and when it ends, not at each try. */
final class Chore implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Chore.class);

    @FunctionalInterface
    interface Work {
        void run() throws IOException;
    }

    private final String name;
    private final Duration restAfterFailure;
    private final Work work;
    private volatile boolean failing;
    private long failedAt;

    Chore(String name, Duration restAfterFailure, Work work) {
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
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // Anything that got out would end the chore for good.
            if (!failing) {
                LOG.warn("Upkeep of {} fails, and will be tried until it works: {}", name, e.getMessage());
            }
            failing = true;
            failedAt = System.nanoTime();
        }
    }
}
