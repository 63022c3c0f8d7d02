package dev.penstock.service.statements.executions;

import dev.penstock.copy.workers.Workers;
import dev.penstock.query.engine.QueryEngine;
import dev.penstock.service.runtime.EngineSettings;
import dev.penstock.service.runtime.PeriodicJob;
import dev.penstock.service.runtime.Pools;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.StatementRunner;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.tables.TableStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs the statements of every protocol in the background, and keeps their results for their clients. Thread-safe. */
public final class Executions implements AutoCloseable {
    private static final int MAX_RUNNING = 200;

    /** So many of a user's statements may run past that limit, so that one user cannot lock the others out. */
    private static final int ASSURED_PER_USER = 8;

    /** How long a cancelled statement has to end by itself. */
    private static final Duration TIME_TO_STOP = Duration.ofMillis(500);

    /** A result that is yet to be fetched, or that shows a repeated request to have run already. */
    private static final Keep NEEDED = new Keep(5000, Duration.ofHours(1));

    /** One that has been fetched, of a statement that could as well run again. */
    private static final Keep DELIVERED = new Keep(100, Duration.ofMinutes(5));

    /** Past this, even small results go to the disk. */
    private static final long MAX_BYTES_IN_MEMORY = 8 << 20;

    private record Keep(int newest, Duration idle) {}

    private record RequestKey(String user, String requestId) {}

    private final StatementRunner runner;
    private final TableStore store;
    private final EngineSettings settings;
    private final Map<String, Execution> longestUnusedFirst = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<RequestKey, Execution> byRequest = new HashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(Workers.threads("statement"));
    private final ScheduledThreadPoolExecutor clock =
            new ScheduledThreadPoolExecutor(1, Workers.threads("statement-clock"));
    private int running;
    private volatile long bytesInMemory;

    public Executions(StatementRunner runner, TableStore store, EngineSettings settings) {
        this.runner = runner;
        this.store = store;
        this.settings = settings;
        clock.setRemoveOnCancelPolicy(true);
        clock.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
        var unused = clock.scheduleWithFixedDelay(
                new PeriodicJob("results", Duration.ZERO, this::forgetOld), 5, 5, TimeUnit.SECONDS);
    }

    /** Starts a statement, unless its user has sent the request before: then this gives the execution of that time. */
    public synchronized Execution start(Execution.Request request) {
        User user = request.session().user();
        Optional<Execution> earlier = Optional.ofNullable(request.requestId()).flatMap(id -> findByRequest(user, id));
        if (earlier.isPresent()) {
            return earlier.get();
        }
        if ((running >= MAX_RUNNING && runningOf(user) >= ASSURED_PER_USER) || threads.isShutdown()) {
            throw new StoreException(
                    threads.isShutdown()
                            ? "Penstock is stopping."
                            : MAX_RUNNING + " statements are running, which is the limit. Try again.");
        }
        Execution execution = new Execution(request);
        longestUnusedFirst.put(execution.id(), execution);
        if (request.requestId() != null) {
            byRequest.put(new RequestKey(user.name(), request.requestId()), execution);
        }
        running++;
        Future<?> deadline = setDeadline(request, execution);
        execution.control().whenCancelled(() -> abandonSoon(execution));
        threads.execute(() -> {
            Outcome outcome = execution.run(request, runner, settings, bytesInMemory > MAX_BYTES_IN_MEMORY);
            deadline.cancel(false);
            end(execution, outcome);
        });
        return execution;
    }

    /** Nobody finds another user's. */
    public synchronized Optional<Execution> find(User user, String id) {
        return inUse(longestUnusedFirst.get(id))
                .filter(execution -> execution.user.name().equals(user.name()));
    }

    public synchronized Optional<Execution> findByRequest(User user, String requestId) {
        return inUse(byRequest.get(new RequestKey(user.name(), requestId)));
    }

    /** Makes running statements give up, and waits a little for that. */
    @Override
    public void close() {
        List<Execution> all;
        synchronized (this) {
            threads.shutdown();
            all = List.copyOf(longestUnusedFirst.values());
        }
        all.forEach(execution -> execution.control().cancel());
        Pools.stop(threads, Duration.ofSeconds(2));
        clock.shutdownNow();
        all.forEach(execution -> execution.spool().ifPresent(Spool::discard));
    }

    /** The query engine keeps query-timeout for a query itself. Here it covers the rest, such as writing an INSERT's rows. */
    private Future<?> setDeadline(Execution.Request request, Execution execution) {
        Duration asked = request.timeout();
        Duration ofQueries = settings.queryTimeout();
        if (execution.kind().underQueryTimeout() && (asked.isZero() || asked.compareTo(ofQueries) > 0)) {
            return clock.schedule(
                    () -> execution.timeOut(Outcome.Failed.of(QueryEngine.timedOut(ofQueries))),
                    ofQueries.toMillis(),
                    TimeUnit.MILLISECONDS);
        }
        if (asked.isZero()) {
            return CompletableFuture.completedFuture(null);
        }
        String message = "The statement reached its timeout of " + asked.toSeconds() + " s, and was canceled.";
        Outcome.Failed reason =
                new Outcome.Failed(new SqlException("000630", "57014", message, null), Outcome.Blame.TIMEOUT);
        return clock.schedule(() -> execution.timeOut(reason), asked.toMillis(), TimeUnit.MILLISECONDS);
    }

    private long runningOf(User user) {
        return longestUnusedFirst.values().stream()
                .filter(execution ->
                        execution.outcome().isEmpty() && execution.user.name().equals(user.name()))
                .count();
    }

    /**
     * Some waits ignore an interrupt: a lock in the catalog, a hung mount, DuckDB's planner. A cancelled statement can no
     * longer commit, so it ends for its client and frees its slot, while its thread cleans up when it can.
     */
    private void abandonSoon(Execution execution) {
        Runnable abandon = () -> {
            if (execution.control().isCancelledWithoutEffect()) {
                end(execution, execution.cancelled());
            }
        };
        var unused = clock.schedule(abandon, TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS);
    }

    private synchronized void end(Execution execution, Outcome outcome) {
        if (execution.outcome().isPresent()) {
            if (outcome instanceof Outcome.Succeeded late) {
                late.rows().discard();
            }
            return;
        }
        running--;
        // Before the client hears of it, since this may be a VACUUM.
        forgetOld();
        execution.vacuums = store.nodes().vacuums();
        execution.end(outcome);
        inUse(execution);
    }

    private Optional<Execution> inUse(@Nullable Execution execution) {
        if (execution != null) {
            longestUnusedFirst.put(execution.id(), execution);
            execution.usedAt = System.nanoTime();
        }
        return Optional.ofNullable(execution);
    }

    private synchronized void forgetOld() {
        long vacuums = store.nodes().vacuums();
        long now = System.nanoTime();
        long inMemory = 0;
        Map<Keep, Integer> counts = new HashMap<>();
        List<Execution> newestFirst = new ArrayList<>(longestUnusedFirst.values());
        Collections.reverse(newestFirst);
        for (Execution execution : newestFirst) {
            if (execution.outcome().isEmpty()) {
                continue;
            }
            Keep keep = execution.changesNothing && execution.isDelivered() ? DELIVERED : NEEDED;
            boolean old = counts.merge(keep, 1, Integer::sum) > keep.newest()
                    || now - execution.usedAt > keep.idle().toNanos();
            if (old || execution.vacuums != vacuums) {
                execution.spool().ifPresent(Spool::discard);
            }
            inMemory += execution.spool().map(Spool::bytesInMemory).orElse(0L);
            if (old) {
                longestUnusedFirst.remove(execution.id());
                byRequest.remove(new RequestKey(execution.user.name(), String.valueOf(execution.requestId)), execution);
            }
        }
        bytesInMemory = inMemory;
    }
}
