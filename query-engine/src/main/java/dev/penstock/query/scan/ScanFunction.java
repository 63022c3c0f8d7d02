package dev.penstock.query.scan;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.tables.TableStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/**
 * The table function through which DuckDB reads a stored table, given the id of an open {@link Scan}. Its threads each
 * claim the next unread segment; where the order of rows must be kept, DuckDB uses only one.
 */
public final class ScanFunction implements DuckDBTableFunction<Scan, ScanFunction.Pass, SegmentCursor> {
    private static final String NAME = "scan_table";

    private final TableStore store;
    private final Map<Long, Scan> open = new ConcurrentHashMap<>();

    /** One pass over a scan's segments, shared by the threads that read it. */
    public record Pass(Scan scan, Projection projection, AtomicInteger nextSegment) {
        List<TableColumn> storedColumns() {
            return projection.columns().stream()
                    .filter(index -> scan.sourceAt(index).isEmpty())
                    .map(scan.table().columns()::get)
                    .toList();
        }

        boolean wants(RowSource source) {
            return projection.columns().stream()
                    .anyMatch(index -> scan.sourceAt(index).equals(Optional.of(source)));
        }
    }

    public ScanFunction(TableStore store) {
        this.store = store;
    }

    static String call(long scanId) {
        return ScanCalls.callSql(NAME, scanId);
    }

    public void register(Connection connection) throws SQLException {
        ScanCalls.register(connection, NAME, this);
    }

    public void open(Scan scan, Cancellation cancellation) {
        scan.cancelWith(cancellation);
        open.put(scan.id(), scan);
    }

    public void close(Scan scan) {
        open.remove(scan.id());
    }

    @Override
    public Scan bind(DuckDBTableFunctionBindInfo info) {
        Scan scan = requireNonNull(open.get(ScanCalls.scanId(info)));
        Projection.declare(scan.types(), info);
        info.setCardinality(scan.countsOnly() ? 1 : scan.rows(), true);
        return scan;
    }

    @Override
    public Pass init(DuckDBTableFunctionInitInfo info) {
        Scan scan = info.getBindData();

        info.setMaxThreads(scan.countsOnly() ? 1 : Math.max(1, scan.segments().size()));
        return new Pass(scan, Projection.of(scan.types(), info), new AtomicInteger());
    }

    @Override
    public SegmentCursor localInit(DuckDBTableFunctionInitInfo info) {
        return new SegmentCursor(store);
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter output) {
        Pass pass = info.getInitData();
        if (pass.scan().countsOnly()) {
            output.vector(0).setLong(0, pass.scan().rows());
            return pass.nextSegment().getAndIncrement() == 0 ? 1 : 0;
        }
        SegmentCursor cursor = info.getLocalInitData();
        return pass.scan().read(() -> cursor.fill(pass, output));
    }
}
