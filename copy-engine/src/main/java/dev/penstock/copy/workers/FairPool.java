package dev.penstock.copy.workers;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A fixed set of threads that serves its clients in turn, so that one with much work does not hold up the others. */
final class FairPool implements AutoCloseable {
    private final ThreadPoolExecutor threads;
    /** Only clients with work waiting, in the order of their turns. */
    private final Map<Object, Queue<Runnable>> waiting = new LinkedHashMap<>();

    FairPool(int size, ThreadFactory factory) {
        threads = new ThreadPoolExecutor(size, size, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), factory);
        threads.allowCoreThreadTimeOut(true);
    }

    Executor forClient(Object client) {
        return task -> {
            synchronized (waiting) {
                waiting.computeIfAbsent(client, absent -> new ArrayDeque<>()).add(task);
            }
            // Each task adds one run, but a run takes whichever task is next in turn.
            threads.execute(() -> nextInTurn().run());
        };
    }

    @Override
    public void close() {
        threads.shutdown();
    }

    private Runnable nextInTurn() {
        synchronized (waiting) {
            Object client = waiting.keySet().iterator().next();
            Queue<Runnable> tasks = requireNonNull(waiting.remove(client));
            Runnable task = tasks.remove();
            if (!tasks.isEmpty()) {
                waiting.put(client, tasks);
            }
            return task;
        }
    }
}
