package dev.penstock.notifier.retry;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A listener operation, such as receiving messages, that is retried with exponential back-off. It remembers its current
 * error, and logs only when it starts failing and when it recovers. Thread-safe.
 */
public final class RetryingOperation {
    private static final Logger LOG = LoggerFactory.getLogger(RetryingOperation.class);
    private static final Duration FIRST_DELAY = Duration.ofMillis(50);
    private static final Duration MAX_DELAY = Duration.ofSeconds(5);
    private static final int MAX_CAUSES = 10;

    @FunctionalInterface
    public interface Attempt {
        void run() throws Exception;
    }

    private final ListenerThreads threads;
    private final String listenerName;
    private final String description;

    private volatile @Nullable String error;
    private volatile long dueNanos;
    private long delayNanos;

    RetryingOperation(ListenerThreads threads, String listenerName, String description) {
        this.threads = threads;
        this.listenerName = listenerName;
        this.description = description;
    }

    /** The current error of the first of these operations that is failing, or null. */
    public static @Nullable String firstError(RetryingOperation... operations) {
        for (RetryingOperation operation : operations) {
            String error = operation.error;
            if (error != null) {
                return error;
            }
        }
        return null;
    }

    /** Retries until the attempt succeeds. If the listener is stopping, tries once more and returns the result. */
    public boolean retry(Attempt attempt) {
        while (!tryOnce(attempt)) {
            if (threads.isStopping()) {
                return false;
            }
            threads.pause(Duration.ofNanos(dueNanos - System.nanoTime()));
        }
        return true;
    }

    public boolean tryOnce(Attempt attempt) {
        try {
            attempt.run();
            succeeded();
            return true;
        } catch (Throwable failure) {
            // Catch Errors too, so that one OutOfMemoryError does not stop the listener for good.
            failed(failure);
            return false;
        }
    }

    public boolean isFailing() {
        return error != null;
    }

    /** Whether the back-off has passed, for callers that cannot wait in {@link #retry}. */
    public boolean isDue() {
        return !isFailing() || System.nanoTime() - dueNanos >= 0;
    }

    public synchronized void succeeded() {
        if (isFailing() && !threads.isStopping()) {
            LOG.info("Listener {} can {} again.", listenerName, description);
        }
        error = null;
        delayNanos = 0;
    }

    public synchronized void failed(Throwable failure) {
        String sentence = "Cannot " + description + ": " + explain(failure) + ".";
        if (!isFailing() && !threads.isStopping()) {
            LOG.warn("Listener {}: {} It keeps trying.", listenerName, sentence);
            LOG.debug("The failure in full:", failure);
        }
        delayNanos = Math.min(Math.max(2 * delayNanos, FIRST_DELAY.toNanos()), MAX_DELAY.toNanos());
        dueNanos = System.nanoTime() + ThreadLocalRandom.current().nextLong(delayNanos / 2, delayNanos);
        error = sentence;
    }

    /**
     * Joins the outer message and the root cause's, since client libraries wrap the useful message in a general one.
     */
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
