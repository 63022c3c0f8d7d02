package dev.penstock.query.scan;

import static java.util.Objects.requireNonNull;

import dev.penstock.query.external.ExternalTable;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.columns.ColumnBatch;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.jspecify.annotations.Nullable;

/** The table function through which DuckDB reads an open {@link ExternalScan}, in order and on one thread. */
public final class ExternalScanFunction
        implements DuckDBTableFunction<ExternalScan, ExternalScanFunction.ExternalPass, Object> {
    private static final String NAME = "scan_external";

    private final Map<Long, ExternalScan> open = new ConcurrentHashMap<>();

    /** The state of one pass over an external table, which is opened only when DuckDB first asks for rows. */
    public static final class ExternalPass {
        private final ExternalScan scan;
        private final Projection projection;
        private final BatchCursor cursor = new BatchCursor();
        private ExternalTable.@Nullable Batches batches;

        private ExternalPass(ExternalScan scan, Projection projection) {
            this.scan = scan;
            this.projection = projection;
        }

        private int fill(DuckDBDataChunkWriter output) {
            if (batches == null) {
                batches = scan.openReader(projection.columns());
            }
            while (cursor.isExhausted()) {
                Cancellation.check();
                // Fetching the next batch may wait for memory, so let go of the finished one first.
                cursor.moveTo(BatchCursor.NO_ROWS);
                ColumnBatch next = batches.next();
                if (next == null) {
                    return 0;
                }
                cursor.moveTo(next);
            }
            return cursor.fill(projection, output);
        }
    }

    static String call(long scanId) {
        return ScanCalls.callSql(NAME, scanId);
    }

    public void register(Connection connection) throws SQLException {
        ScanCalls.register(connection, NAME, this);
    }

    public void open(ExternalScan scan, Cancellation cancellation) {
        scan.cancelWith(cancellation);
        open.put(scan.id(), scan);
    }

    public void close(ExternalScan scan) {
        open.remove(scan.id());
        scan.closeReaders();
    }

    @Override
    public ExternalScan bind(DuckDBTableFunctionBindInfo info) {
        ExternalScan scan = requireNonNull(open.get(ScanCalls.scanId(info)));
        Projection.declare(scan.types(), info);
        return scan;
    }

    @Override
    public ExternalPass init(DuckDBTableFunctionInitInfo info) {
        ExternalScan scan = info.getBindData();
        info.setMaxThreads(1);
        return new ExternalPass(scan, Projection.of(scan.types(), info));
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter output) {
        ExternalPass pass = info.getInitData();
        if (Thread.currentThread().getContextClassLoader() == null) {
            // DuckDB's own threads have no context class loader, and codecs load their resources through it.
            Thread.currentThread().setContextClassLoader(ExternalScanFunction.class.getClassLoader());
        }
        return pass.scan.read(() -> pass.fill(output));
    }
}
