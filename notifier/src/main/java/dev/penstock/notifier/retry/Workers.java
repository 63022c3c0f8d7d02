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
public final class Workers {
    private static final Logger LOG = LoggerFactory.getLogger(Workers.class);
    private static final Duration REST_AFTER_FAILURE = Duration.ofSeconds(1);
    private static final Duration TIME_TO_FINISH = Duration.ofMillis(1600);
    private static final Duration TIME_AFTER_INTERRUPT = Duration.ofMillis(300);

    private final String listenerName;
    private final ExecutorService threads;
    private final CountDownLatch stopSignal = new CountDownLatch(1);

    public Workers(String listenerName) {
        this.listenerName = listenerName;
        AtomicInteger count = new AtomicInteger();
        threads = Executors.newCachedThreadPool(task -> {
            Thread thread = new Thread(task, "listener-" + listenerName + "-" + count.incrementAndGet());
            thread.setDaemon(true);
            return thread;
        });
    }

    /** Names something that can fail, in words that follow "Cannot". */
    public Activity activity(String description) {
        return new Activity(this, listenerName, description);
    }

    /** Runs a step over and over on a thread of its own, resting in between, until the stop. */
    public void repeat(Duration rest, Runnable step) {
        threads.execute(() -> {
            while (!isStopping()) {
                try {
                    step.run();
                } catch (RuntimeException | Error failure) {
                    LOG.error("Listener {} failed unexpectedly, and goes on.", listenerName, failure);
                    pause(REST_AFTER_FAILURE);
                }
                pause(rest);
            }
        });
    }

    public <T> CompletableFuture<T> submit(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, threads);
    }

    public boolean isStopping() {
        return stopSignal.getCount() == 0;
    }

    /** Waits on a worker's thread for the given time, or until the stop. */
    public void pause(Duration time) {
        try {
            boolean unused = stopSignal.await(time.toNanos(), NANOSECONDS);
        } catch (InterruptedException e) {
            // The signal alone says when to stop. A flag left set would abort the last acknowledgements.
        }
    }

    /**
     * Lets the threads finish what they are doing, then interrupts those that have not.
     *
     * @param wake run once the stop is signalled, to rouse threads that wait on something else
     */
    public void stop(Runnable wake) {
        stopSignal.countDown();
        wake.run();
        threads.shutdown();
        if (!awaitThreads(TIME_TO_FINISH)) {
            threads.shutdownNow();
            awaitThreads(TIME_AFTER_INTERRUPT);
        }
    }

    private boolean awaitThreads(Duration limit) {
        try {
            return threads.awaitTermination(limit.toNanos(), NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
