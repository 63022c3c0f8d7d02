package dev.penstock.notifier.retry;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Something that a listener does and that can fail for a while. It knows whether it is failing, why, and when to try
 * again, and logs only when the trouble begins and ends. Several threads may share one.
 */
public final class Activity {
    private static final Logger LOG = LoggerFactory.getLogger(Activity.class);
    private static final Duration FIRST_DELAY = Duration.ofMillis(50);
    private static final Duration LONGEST_DELAY = Duration.ofSeconds(5);
    private static final int MAX_CAUSES = 10;

    @FunctionalInterface
    public interface Attempt {
        void run() throws Exception;
    }

    private final Workers workers;
    private final String listenerName;
    private final String description;

    private volatile @Nullable String trouble;
    private volatile long dueNanos;
    private long delayNanos;

    Activity(Workers workers, String listenerName, String description) {
        this.workers = workers;
        this.listenerName = listenerName;
        this.description = description;
    }

    /** The trouble of the first of these that has any. */
    public static @Nullable String firstTrouble(Activity... activities) {
        for (Activity activity : activities) {
            String trouble = activity.trouble;
            if (trouble != null) {
                return trouble;
            }
        }
        return null;
    }

    /** Tries, with back-off, until it works. The stop cuts a wait short for one last try; false if that fails. */
    public boolean retry(Attempt attempt) {
        while (!tryOnce(attempt)) {
            if (workers.isStopping()) {
                return false;
            }
            workers.pause(Duration.ofNanos(dueNanos - System.nanoTime()));
        }
        return true;
    }

    public boolean tryOnce(Attempt attempt) {
        try {
            attempt.run();
            succeeded();
            return true;
        } catch (Throwable failure) {
            // Errors too: a listener whose thread ran out of memory once must not fall silent for good.
            failed(failure);
            return false;
        }
    }

    public boolean isFailing() {
        return trouble != null;
    }

    /** Whether the back-off has passed, for callers that cannot wait in {@link #retry}. */
    public boolean isDue() {
        return !isFailing() || System.nanoTime() - dueNanos >= 0;
    }

    public synchronized void succeeded() {
        if (isFailing() && !workers.isStopping()) {
            LOG.info("Listener {} can {} again.", listenerName, description);
        }
        trouble = null;
        delayNanos = 0;
    }

    public synchronized void failed(Throwable failure) {
        String sentence = "Cannot " + description + ": " + explain(failure) + ".";
        if (!isFailing() && !workers.isStopping()) {
            LOG.warn("Listener {}: {} It keeps trying.", listenerName, sentence);
            LOG.debug("The failure in full:", failure);
        }
        delayNanos = Math.min(Math.max(2 * delayNanos, FIRST_DELAY.toNanos()), LONGEST_DELAY.toNanos());
        dueNanos = System.nanoTime() + ThreadLocalRandom.current().nextLong(delayNanos / 2, delayNanos);
        trouble = sentence;
    }

    /** Clients wrap the telling message in a general one, so both ends of the chain are given. */
    private static String explain(Throwable failure) {
        Throwable outer = failure instanceof ExecutionException
                ? Objects.requireNonNullElse(failure.getCause(), failure)
                : failure;
        Throwable root = outer;
        for (int depth = 0; depth < MAX_CAUSES && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        return message(outer).contains(message(root)) ? message(outer) : message(outer) + ": " + message(root);
    }

    private static String message(Throwable failure) {
        return Objects.requireNonNullElse(
                        failure.getMessage(), failure.getClass().getSimpleName())
                .replaceAll("\\s+", " ")
                .replaceFirst("[. ]+$", "");
    }
}
