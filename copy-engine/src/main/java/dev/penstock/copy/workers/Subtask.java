package dev.penstock.copy.workers;

import dev.penstock.store.cancellation.Cancellation;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.apache.commons.io.function.IOSupplier;

/** Work that runs on another thread, under the {@link Cancellation} of the thread that started it. */
public final class Subtask<T> {
    private final CompletableFuture<T> result = new CompletableFuture<>();

    private Subtask() {}

    /** Work that is cancelled before its turn still runs, on an interrupted thread, so that it can release what it holds. */
    public static <T> Subtask<T> start(Executor executor, IOSupplier<T> work) {
        Cancellation cancellation = Cancellation.current();
        Subtask<T> task = new Subtask<>();
        executor.execute(() -> {
            try {
                T value;
                try (Cancellation.Scope bound = cancellation.bind()) {
                    value = work.get();
                }
                task.result.complete(value);
            } catch (IOException | RuntimeException | Error failure) {
                task.result.completeExceptionally(new CompletionException(failure));
            }
        });
        return task;
    }

    public boolean isDone() {
        return result.isDone();
    }

    /**
     * Gives the work's result, or throws what it threw. A cancellation ends this wait by ending the work, so that no
     * thread still uses the caller's buffers afterwards.
     */
    public T await() throws IOException {
        try {
            return result.join();
        } catch (CompletionException e) {
            throw checked(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    /** Throws another thread's failure if it is unchecked, and otherwise gives it back to be thrown. */
    public static IOException checked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        return (IOException) failure;
    }

    /** Waits for the work to end, however it does. */
    public void awaitEnd() {
        var unused = result.handle((value, failure) -> this).join();
    }
}
