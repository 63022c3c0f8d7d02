package dev.penstock.service.statements.files;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;

/** Applies a step to many files in parallel. */
public final class ParallelFiles {
    @FunctionalInterface
    public interface Step<F, R> {
        R apply(F file) throws IOException;
    }

    private ParallelFiles() {}

    /** Gives the results in the files' order. After a failure, the steps under way end, and no others start. */
    public static <F, R> List<R> inParallel(List<F> files, int threads, Step<F, R> step) throws IOException {
        AtomicReference<Exception> failure = new AtomicReference<>();
        List<Callable<Optional<R>>> tasks = new ArrayList<>();
        for (F file : files) {
            tasks.add(() -> {
                try {
                    return failure.get() == null ? Optional.of(step.apply(file)) : Optional.empty();
                } catch (IOException | RuntimeException e) {
                    failure.compareAndSet(null, e);
                    return Optional.empty();
                }
            });
        }
        List<R> results = runAll(tasks, threads);
        if (failure.get() instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        if (failure.get() instanceof IOException failed) {
            String progress = " " + results.size() + " of the " + files.size() + " files were done.";
            throw new IOException(failed.getMessage() + (files.size() > 1 ? progress : ""), failed);
        }
        return results;
    }

    private static <R> List<R> runAll(List<Callable<Optional<R>>> tasks, int threads) throws IOException {
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            List<R> results = new ArrayList<>();
            for (Future<Optional<R>> outcome : pool.invokeAll(tasks)) {
                outcome.get().ifPresent(results::add);
            }
            return results;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The statement was interrupted.");
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        } finally {
            pool.shutdown();
        }
    }
}
