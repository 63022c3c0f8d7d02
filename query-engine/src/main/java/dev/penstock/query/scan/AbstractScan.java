package dev.penstock.query.scan;

import dev.penstock.query.rows.ResultColumn;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What scans of stored and of external tables share: the id by which DuckDB names one, its cancellation, and its
 * failure.
 */
public abstract sealed class AbstractScan permits Scan, ExternalScan {
    private static final AtomicLong IDS = new AtomicLong();

    private final long id = IDS.incrementAndGet();
    private volatile Cancellation cancellation = new Cancellation();
    private volatile @Nullable RuntimeException failure;

    public abstract List<ResultColumn> columns();

    /** The exception that ended the scan, if any. DuckDB reports it only as text. */
    public final Optional<RuntimeException> failure() {
        return Optional.ofNullable(failure);
    }

    final long id() {
        return id;
    }

    final List<ColumnType> types() {
        return columns().stream().map(ResultColumn::type).toList();
    }

    final void cancelWith(Cancellation query) {
        cancellation = query;
    }

    /**
     * Fills a chunk on one of DuckDB's threads, which the query's cancellation may interrupt, and records any failure.
     */
    final int read(IntSupplier fill) {
        try (Cancellation.Scope bound = cancellation.bind()) {
            return fill.getAsInt();
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
    }
}
