package dev.penstock.notifier.retry;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads of one listener, and the signal that stops them. */
public final class ListenerThreads {
    private static final Logger LOG = LoggerFactory.getLogger(ListenerThreads.class);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);
    private static final Duration TIME_TO_FINISH = Duration.ofMillis(1600);
    private static final Duration TIME_AFTER_INTERRUPT = Duration.ofMillis(300);

    private final String listenerName;
    private final ExecutorService pool;
    private final CountDownLatch stopSignal = new CountDownLatch(1);

    public ListenerThreads(String listenerName) {
        this.listenerName = listenerName;
        AtomicInteger count = new AtomicInteger();
        pool = Executors.newCachedThreadPool(task -> {
            Thread thread = new Thread(task, "listener-" + listenerName + "-" + count.incrementAndGet());
            thread.setDaemon(true);
            return thread;
        });
    }

    /** Creates an operation. The description completes "Cannot ..." in its error message. */
    public RetryingOperation operation(String description) {
        return new RetryingOperation(this, listenerName, description);
    }

    /** Runs a step repeatedly on its own thread, pausing in between, until the listener stops. */
    public void repeat(Duration interval, Runnable step) {
        pool.execute(() -> {
            while (!isStopping()) {
                try {
                    step.run();
                } catch (RuntimeException | Error failure) {
                    LOG.error("Listener {} failed unexpectedly, and goes on.", listenerName, failure);
                    pause(PAUSE_AFTER_FAILURE);
                }
                pause(interval);
            }
        });
    }

    public <T> CompletableFuture<T> submit(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, pool);
    }

    public boolean isStopping() {
        return stopSignal.getCount() == 0;
    }

    /** Sleeps for the given time, or until the listener stops. */
    public void pause(Duration time) {
        try {
            boolean unused = stopSignal.await(time.toNanos(), NANOSECONDS);
        } catch (InterruptedException e) {
            // Only the stop signal ends a thread. Restoring the interrupt flag would abort the last acknowledgements.
        }
    }

    /**
     * Lets the threads finish what they are doing, then interrupts those that have not.
     *
     * @param wake run once the stop is signalled, to wake threads that are blocked on something else
     */
    public void stop(Runnable wake) {
        stopSignal.countDown();
        wake.run();
        pool.shutdown();
        if (!awaitThreads(TIME_TO_FINISH)) {
            pool.shutdownNow();
            awaitThreads(TIME_AFTER_INTERRUPT);
        }
    }

    private boolean awaitThreads(Duration limit) {
        try {
            return pool.awaitTermination(limit.toNanos(), NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
