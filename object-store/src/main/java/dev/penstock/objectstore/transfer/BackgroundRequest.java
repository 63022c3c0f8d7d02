package dev.penstock.objectstore.transfer;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStoreException;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A request to a store that runs on a thread of its own, so that its caller can have several in flight. */
final class BackgroundRequest {
    @FunctionalInterface
    interface Work {
        void run() throws IOException;
    }

    /** Unbounded, because each caller limits its own requests by their memory. */
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "store-request");
        thread.setDaemon(true);
        return thread;
    });

    private final Location location;
    private final long startNanos = System.nanoTime();
    private final CompletableFuture<Duration> ended = new CompletableFuture<>();
    private volatile @Nullable Throwable failure;
    private @Nullable Thread runner;
    private boolean cancelled;

    private BackgroundRequest(Location location) {
        this.location = location;
    }

    /** Starts the work. It runs even if it is cancelled first, but then on an interrupted thread. */
    static BackgroundRequest start(Location location, Work work) {
        BackgroundRequest request = new BackgroundRequest(location);
        THREADS.execute(() -> request.run(work));
        return request;
    }

    boolean hasEnded() {
        return ended.isDone();
    }

    /** How long the request took, or has taken so far. */
    Duration duration() {
        return ended.getNow(Duration.ofNanos(System.nanoTime() - startNanos));
    }

    /** Waits for the request, and throws what it threw. Returns false if it is still running after the timeout. */
    boolean await(Duration timeout) throws ObjectStoreException {
        try {
            ended.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            Interrupts.check(location);
        } catch (TimeoutException | ExecutionException stillRunning) {
            return false;
        }
        Throwable thrown = failure;
        if (thrown instanceof ObjectStoreException ofStore) {
            throw ofStore;
        } else if (thrown instanceof Error error) {
            throw error;
        } else if (thrown != null) {
            throw new Unavailable("A request for " + location + " failed: " + thrown, thrown);
        }
        return true;
    }

    /** Interrupts the request. The watchdog of {@link WatchedHttpClient} then ends it within a tenth of a second. */
    synchronized void cancel() {
        cancelled = true;
        if (runner != null) {
            runner.interrupt();
        }
    }

    /** Waits until the work has returned, however it did. This ignores interrupts, so cancel it first. */
    void awaitEnd() {
        var unused = ended.join();
    }

    private void run(Work work) {
        setRunner(Thread.currentThread());
        try {
            work.run();
        } catch (IOException | RuntimeException | Error e) {
            failure = e;
        } finally {
            setRunner(null);
            ended.complete(duration());
        }
    }

    private synchronized void setRunner(@Nullable Thread thread) {
        runner = thread;
        if (cancelled) {
            cancel();
        }
    }
}
