package dev.penstock.store.tables;

import static org.awaitility.Awaitility.await;

import dev.penstock.store.catalog.Catalog;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Holds up a catalog's writes until it is closed, so that they form one group in a known order. */
final class Turnstile implements AutoCloseable {
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();
    private final CompletableFuture<Boolean> holder;

    Turnstile(Catalog catalog) {
        CompletableFuture<Boolean> holding = new CompletableFuture<>();
        holder = aside(() -> catalog.write(handle -> holding.complete(true) && opened.join()));
        holding.join();
    }

    static <T> CompletableFuture<T> aside(Supplier<T> task) {
        return CompletableFuture.supplyAsync(task, work -> new Thread(work).start());
    }

    /** Starts a task, and returns once its write waits. */
    <T> CompletableFuture<T> queue(Supplier<T> task) {
        CompletableFuture<Thread> started = new CompletableFuture<>();
        CompletableFuture<T> result = aside(() -> {
            started.complete(Thread.currentThread());
            return task.get();
        });
        Thread thread = started.join();
        await().pollInterval(Duration.ofMillis(2))
                .until(() -> isWriting(thread) && LockSupport.getBlocker(thread) instanceof AbstractQueuedSynchronizer);
        return result;
    }

    @Override
    public void close() {
        opened.complete(true);
        holder.join();
    }

    private static boolean isWriting(Thread thread) {
        for (StackTraceElement frame : thread.getStackTrace()) {
            if (frame.getClassName().equals(Catalog.class.getName())
                    && frame.getMethodName().equals("write")) {
                return true;
            }
        }
        return false;
    }
}
