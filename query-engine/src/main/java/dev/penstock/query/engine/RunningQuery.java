package dev.penstock.query.engine;

import static java.util.Objects.requireNonNull;

import dev.penstock.query.driver.ChunkReader;
import dev.penstock.query.driver.DriverInternals;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.scan.DirectScan;
import dev.penstock.query.scan.ExternalScanFunction;
import dev.penstock.query.scan.Restriction;
import dev.penstock.query.scan.Scan;
import dev.penstock.query.scan.ScanFunction;
import dev.penstock.query.translation.Plan;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.transactions.TableReader;
import dev.penstock.store.types.ColumnType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/** One running query, which holds a DuckDB connection and a snapshot until it ends. Any thread may stop it. */
final class RunningQuery implements ResultBatches, Restriction.Evaluator {
    private static final long INTERRUPT_EVERY_MILLIS = 20;

    private final DuckDb duckDb;
    private final ScanFunction scans;
    private final ExternalScanFunction externalScans;
    private final QueryLimits limits;

    /** Held while a thread is inside DuckDB. */
    private final ReentrantLock busy = new ReentrantLock();

    private final AtomicReference<@Nullable RuntimeException> stopped = new AtomicReference<>();
    /**
     * Interrupts the Java threads that translate the query or read for it, which DuckDB's own interrupt does not reach.
     */
    private final Cancellation cancellation = new Cancellation();

    private volatile Plan plan = Plan.NOTHING;
    private volatile Runnable afterRelease = () -> {};
    private volatile @Nullable DuckDBConnection connection;
    private @Nullable ChunkReader chunks;
    private Cancellation.Scope kernels = () -> {};
    private TableReader.@Nullable Reading pinned;
    private @Nullable DirectScan direct;
    private boolean finished;

    RunningQuery(DuckDb duckDb, ScanFunction scans, ExternalScanFunction externalScans, QueryLimits limits) {
        this.duckDb = duckDb;
        this.scans = scans;
        this.externalScans = externalScans;
        this.limits = limits;
    }

    void whenReleased(Runnable action) {
        afterRelease = action;
        if (stopped.get() != null) {
            action.run();
        }
    }

    /** Translates the query under its cancellation, because translation may read a stage, as INFER_SCHEMA does. */
    Plan translate(Supplier<Plan> planner) {
        try (Cancellation.Scope bound = cancellation.bind()) {
            return planner.get();
        } catch (RuntimeException failure) {
            throwIfStopped();
            throw failure;
        }
    }

    /** Takes over the snapshot, which keeps the segments readable until the query ends. */
    void start(Plan translated, TableReader.Reading snapshot, TableStore store) {
        busy.lock();
        try {
            pinned = snapshot;
            throwIfStopped();
            plan = translated;
            connection = duckDb.connect();
            kernels = duckDb.kernels().open(plan.kernels(), cancellation);
            plan.externalScans().forEach(scan -> externalScans.open(scan, cancellation));
            Plan.Preparation preparation = plan.preparation();
            plan.scans().stream()
                    .filter(scan -> preparation == null || !scan.equals(preparation.dependent()))
                    .forEach(scan -> open(scan, snapshot));
            if (preparation != null) {
                SqlSizeLimit.check(preparation.sql());
                prepare(preparation.sql()).execute();
                open(preparation.dependent(), snapshot);
            }
            direct = Optional.ofNullable(plan.query())
                    .flatMap(query -> DirectScan.of(query, plan.scans(), plan.columns(), store))
                    .orElse(null);
            chunks = direct == null
                    ? read(
                            plan.sql(),
                            plan.columns().stream().map(ResultColumn::type).toList())
                    : null;
        } catch (SQLException failure) {
            throw fail(failure);
        } finally {
            busy.unlock();
        }
    }

    @Override
    public List<ResultColumn> columns() {
        return plan.columns();
    }

    @Override
    public @Nullable ColumnBatch nextBatch() {
        busy.lock();
        try {
            if (finished) {
                return null;
            }
            throwIfStopped();
            ColumnBatch batch = direct == null ? requireNonNull(chunks).next() : nextDirect(direct);
            if (batch != null) {
                return batch;
            }
            throwIfStopped();
            finished = true;
            release();
            return null;
        } catch (SQLException failure) {
            throw fail(failure);
        } finally {
            busy.unlock();
        }
    }

    @Override
    public void close() {
        stop(QueryErrors.cancelled());
    }

    /** Ends the query. If it had not ended yet, reading from it throws the reason. */
    void stop(RuntimeException reason) {
        stopped.compareAndSet(null, reason);
        cancellation.cancel();
        // DuckDB forgets an interrupt that arrives just before a statement starts, so keep sending it.
        while (!busy.tryLock()) {
            cancel();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(INTERRUPT_EVERY_MILLIS));
        }
        try {
            release();
        } finally {
            busy.unlock();
        }
    }

    private void open(Scan scan, TableReader.Reading snapshot) {
        scan.selectSegments(snapshot, this);
        scans.open(scan, cancellation);
    }

    private @Nullable ColumnBatch nextDirect(DirectScan scan) {
        try (Cancellation.Scope bound = cancellation.bind()) {
            return scan.next();
        } catch (RuntimeException failure) {
            throwIfStopped();
            throw failure;
        }
    }

    @Override
    public ResultSet evaluate(String sql) throws SQLException {
        SqlSizeLimit.check(sql);
        return prepare(sql).executeQuery();
    }

    @Override
    public ChunkReader read(String sql, List<ColumnType> types) throws SQLException {
        SqlSizeLimit.check(sql);
        return new ChunkReader(prepare(ChunkReader.readableSql(sql, types)).query(), types);
    }

    private DuckDBPreparedStatement prepare(String sql) throws SQLException {
        throwIfStopped();
        return requireNonNull(connection).prepareStatement(sql).unwrap(DuckDBPreparedStatement.class);
    }

    private void cancel() {
        DuckDBConnection current = connection;
        try {
            if (current != null) {
                DriverInternals.interrupt(current);
            }
        } catch (SQLException alreadyClosed) {
            // Then nothing is left to cancel.
        }
    }

    private void throwIfStopped() {
        RuntimeException reason = stopped.get();
        if (reason != null) {
            throw reason;
        }
    }

    /**
     * The real reason for a DuckDB error, if it was a stop or an exception in a scan. DuckDB reports those only as
     * text.
     */
    private Optional<RuntimeException> knownCause() {
        return Optional.ofNullable(stopped.get())
                .or(() -> Stream.concat(plan.scans().stream(), plan.externalScans().stream())
                        .flatMap(scan -> scan.failure().stream())
                        .findFirst());
    }

    private RuntimeException fail(SQLException failure) {
        RuntimeException cause = knownCause().orElseGet(() -> QueryErrors.explain(failure, limits));
        stop(cause);
        return cause;
    }

    private void release() {
        // Closing a connection closes its statements and their results.
        try (TableReader.Reading unpinning = pinned;
                Connection closing = connection) {
            connection = null;
        } catch (SQLException failure) {
            throw new IllegalStateException("A connection to DuckDB did not close.", failure);
        } finally {
            kernels.close();
            plan.scans().forEach(scans::close);
            afterRelease.run();
            plan.externalScans().forEach(externalScans::close);
        }
    }
}
