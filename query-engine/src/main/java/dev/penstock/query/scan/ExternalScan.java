package dev.penstock.query.scan;

import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One mention of an external table in a query, with the readings that DuckDB has started on it. */
public final class ExternalScan {
    private static final AtomicLong IDS = new AtomicLong();

    private final long id = IDS.incrementAndGet();
    private final ExternalTable table;
    private final List<ResultColumn> columns;
    private final List<ExternalTable.Batches> readings = new ArrayList<>();
    private volatile @Nullable RuntimeException failure;

    /** Each thread binds itself to this while it reads for the scan. */
    volatile Cancellation cancellation = new Cancellation();

    public ExternalScan(ExternalTable table) {
        this.table = table;
        this.columns = table.columns();
    }

    public List<ResultColumn> columns() {
        return columns;
    }

    /** A query for the table's rows, with its columns in order. */
    public String rowsSql() {
        return Projection.rowsSql(types(), ExternalScanFunction.call(id));
    }

    /** Why the table could not be read, which DuckDB reports only as text. */
    public Optional<RuntimeException> failure() {
        return Optional.ofNullable(failure);
    }

    long id() {
        return id;
    }

    List<ColumnType> types() {
        return columns.stream().map(ResultColumn::type).toList();
    }

    synchronized ExternalTable.Batches startReading(List<Integer> wantedColumns) {
        ExternalTable.Batches batches = table.scan(wantedColumns);
        readings.add(batches);
        return batches;
    }

    synchronized void closeReadings() {
        List<ExternalTable.Batches> closing = List.copyOf(readings);
        readings.clear();
        closing.forEach(ExternalTable.Batches::close);
    }

    RuntimeException fail(RuntimeException cause) {
        failure = cause;
        return cause;
    }
}
