package dev.penstock.copy.workers;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/**
 * Fetches small files side by side. Each group of files has a few threads of its own, and borrows more from a shared
 * supply, so a store that stalls can slow the others' downloads, but never stop them.
 */
public final class FetchThreads {
    private static final int OWN_THREADS = 4;
    private static final int MAX_THREADS_PER_GROUP = 32;
    private static final int SHARED_THREADS = 64;

    private final Executor threads;
    private final Semaphore shared = new Semaphore(SHARED_THREADS);

    FetchThreads(Executor threads) {
        this.threads = threads;
    }

    /** Calls {@code fetch} for each index below the count, on this thread and others, and returns when all have ended. */
    public void fetchAll(int count, int filesPerThread, IntConsumer fetch) throws IOException {
        AtomicInteger next = new AtomicInteger();
        List<Subtask<Boolean>> helpers = new ArrayList<>();
        try {
            for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
                int wanted = Math.min(MAX_THREADS_PER_GROUP - 1, (count - next.get()) / filesPerThread);
                while (helpers.size() < wanted && (helpers.size() < OWN_THREADS - 1 || shared.tryAcquire())) {
                    boolean borrowed = helpers.size() >= OWN_THREADS - 1;
                    helpers.add(Subtask.start(threads, () -> help(next, count, fetch, borrowed)));
                }
                fetch.accept(index);
            }
            for (Subtask<Boolean> helper : helpers) {
                helper.await();
            }
        } finally {
            next.set(count);
            helpers.forEach(Subtask::awaitEnd);
        }
    }

    private boolean help(AtomicInteger next, int count, IntConsumer fetch, boolean borrowed) {
        try {
            for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
                fetch.accept(index);
            }
            return true;
        } finally {
            shared.release(borrowed ? 1 : 0);
        }
    }
}
