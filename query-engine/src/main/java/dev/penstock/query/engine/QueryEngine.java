package dev.penstock.query.engine;

import dev.penstock.query.rows.Rows;
import dev.penstock.query.scan.Scan;
import dev.penstock.query.scan.ScanFunction;
import dev.penstock.query.translation.Plan;
import dev.penstock.sql.tree.Query;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.tables.Snapshot;
import dev.penstock.store.tables.TableStore;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs SELECT statements on a store's tables. Thread-safe: queries run side by side. */
public final class QueryEngine implements AutoCloseable {
    /** DuckDB plans by native recursion, where running out of stack would end the process. */
    private static final long PLANNER_STACK_BYTES = 128 << 20;

    private final TableStore store;
    private final QueryLimits limits;
    private final ScanFunction scans;
    private final DuckDb duckDb;
    private final Set<RunningQuery> running = ConcurrentHashMap.newKeySet();
    private final ExecutorService planners = Executors.newCachedThreadPool(daemons("query", PLANNER_STACK_BYTES));
    private final ScheduledThreadPoolExecutor deadlines =
            new ScheduledThreadPoolExecutor(1, daemons("query-timeout", 0));

    public QueryEngine(TableStore store, QueryLimits limits) {
        this.store = store;
        this.limits = limits;
        this.scans = new ScanFunction(store.warehouse());
        this.duckDb = new DuckDb(limits, scans);
        deadlines.setRemoveOnCancelPolicy(true);
    }

    /**
     * Starts a query on one snapshot of all its tables. The caller closes the rows.
     *
     * @throws SqlException for a mistake in the query, a value that it cannot work on, or a limit that it hits
     */
    public Rows run(Query query, Namespace namespace) {
        if (deadlines.isShutdown()) {
            throw Failures.cancelled();
        }
        RunningQuery execution = new RunningQuery(duckDb, scans, limits);
        long timeout = limits.timeout().toNanos();
        Runnable expire = () -> planners.execute(() -> execution.stop(Failures.timedOut(limits)));
        Future<?> deadline = deadlines.schedule(expire, timeout, TimeUnit.NANOSECONDS);
        running.add(execution);
        execution.whenReleased(() -> {
            deadline.cancel(false);
            running.remove(execution);
        });
        try {
            planners.submit(() -> start(execution, query, namespace)).get(timeout, TimeUnit.NANOSECONDS);
            return execution;
        } catch (TimeoutException stillPlanning) {
            expire.run();
            throw Failures.timedOut(limits);
        } catch (InterruptedException interrupted) {
            planners.execute(execution::close);
            Thread.currentThread().interrupt();
            throw Failures.cancelled();
        } catch (ExecutionException failure) {
            execution.close();
            throw failure.getCause() instanceof RuntimeException cause
                    ? cause
                    : new IllegalStateException(failure.getCause());
        }
    }

    /** Cancels the queries that still run, and waits until they have stopped. */
    @Override
    public void close() {
        deadlines.shutdownNow();
        running.forEach(RunningQuery::close);
        planners.shutdown();
        try {
            duckDb.close();
        } catch (SQLException failure) {
            throw new IllegalStateException("DuckDB did not close.", failure);
        }
    }

    /** Only the translation tells which tables to take a snapshot of, so it is redone if one of them has just changed. */
    private void start(RunningQuery execution, Query query, Namespace namespace) {
        while (true) {
            Plan plan = Plan.of(query, store.definitions().current(), namespace, Instant.now());
            List<Table> tables =
                    plan.scans().stream().map(Scan::table).distinct().toList();
            Snapshot snapshot = store.snapshot(tables.stream().map(Table::name).toList());
            if (tables.stream()
                    .allMatch(table -> snapshot.definitions()
                            .find(Table.class, table.name())
                            .equals(Optional.of(table)))) {
                execution.start(plan, snapshot);
                return;
            }
        }
    }

    private static ThreadFactory daemons(String name, long stackBytes) {
        return task -> {
            Thread thread = new Thread(null, task, name, stackBytes);
            thread.setDaemon(true);
            return thread;
        };
    }
}
