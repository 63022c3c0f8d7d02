package dev.penstock.copy.workers;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * A thread pool that serves its clients round-robin, so that one with much work does not hold up the others. For each
 * job that runs long, as under a costly regular expression, the pool grows by a thread.
 */
final class FairPool implements AutoCloseable {
    private static final Comparator<Job> OLDEST_FIRST =
            Comparator.comparingLong(Job::place).thenComparingLong(Job::ticket);

    private static final Duration LONG_JOB = Duration.ofSeconds(1);

    private record Job(Runnable work, long place, long ticket) {}

    private final ThreadPoolExecutor threads;
    /** Only clients with work waiting, in the order of their turns. */
    private final Map<Object, Queue<Job>> waiting = new LinkedHashMap<>();

    /** When each busy thread began its job. */
    private final Map<Thread, Long> started = new ConcurrentHashMap<>();

    private final ScheduledExecutorService monitor;
    private long tickets;

    FairPool(int size, ThreadFactory factory) {
        threads = new ThreadPoolExecutor(size, size, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), factory);
        threads.allowCoreThreadTimeOut(true);
        monitor = Executors.newSingleThreadScheduledExecutor(factory);
        long interval = LONG_JOB.toMillis() / 2;
        var unused = monitor.scheduleWithFixedDelay(
                () -> makeUpForLongJobs(size), interval, interval, TimeUnit.MILLISECONDS);
    }

    Executor forClient(Object client) {
        return work -> submit(client, work, nextTicket());
    }

    /**
     * An executor whose tasks all take the position in the client's queue that is next now, however much later they are
     * submitted.
     */
    Executor keepingPlace(Object client) {
        long place = nextTicket();
        return work -> submit(client, work, place);
    }

    @Override
    public void close() {
        monitor.shutdown();
        threads.shutdown();
    }

    private void makeUpForLongJobs(int size) {
        long now = System.nanoTime();
        int longJobs = (int) started.values().stream()
                .filter(start -> now - start > LONG_JOB.toNanos())
                .count();
        // More threads than this would only make every job on a busy machine a long one.
        int wanted = size + Math.min(longJobs, 3 * size);
        if (wanted > threads.getMaximumPoolSize()) {
            threads.setMaximumPoolSize(wanted);
            threads.setCorePoolSize(wanted);
        } else if (wanted < threads.getMaximumPoolSize()) {
            threads.setCorePoolSize(wanted);
            threads.setMaximumPoolSize(wanted);
        }
    }

    private long nextTicket() {
        synchronized (waiting) {
            return tickets++;
        }
    }

    private void submit(Object client, Runnable work, long place) {
        synchronized (waiting) {
            waiting.computeIfAbsent(client, absent -> new PriorityQueue<>(OLDEST_FIRST))
                    .add(new Job(work, place, nextTicket()));
        }
        // Each task adds one run, but a run takes whichever task is next in turn.
        threads.execute(() -> {
            started.put(Thread.currentThread(), System.nanoTime());
            try {
                nextInTurn().run();
            } finally {
                started.remove(Thread.currentThread());
            }
        });
    }

    private Runnable nextInTurn() {
        synchronized (waiting) {
            Object client = waiting.keySet().iterator().next();
            Queue<Job> tasks = requireNonNull(waiting.remove(client));
            Runnable task = tasks.remove().work();
            if (!tasks.isEmpty()) {
                waiting.put(client, tasks);
            }
            return task;
        }
    }
}
