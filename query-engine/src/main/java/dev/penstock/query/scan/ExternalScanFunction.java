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
        implements DuckDBTableFunction<ExternalScan, ExternalScanFunction.Reading, Object> {
    private static final String NAME = "scan_external";

    private final Map<Long, ExternalScan> open = new ConcurrentHashMap<>();

    /** One run through a table. It starts when its first rows are asked for. */
    public static final class Reading {
        private final ExternalScan scan;
        private final Projection projection;
        private final BatchCursor cursor = new BatchCursor();
        private ExternalTable.@Nullable Batches batches;

        private Reading(ExternalScan scan, Projection projection) {
            this.scan = scan;
            this.projection = projection;
        }

        private int fill(DuckDBDataChunkWriter output) {
            if (batches == null) {
                batches = scan.startReading(projection.columns());
            }
            while (cursor.isSpent()) {
                Cancellation.check();
                // The next batch may wait for memory, and the spent one must not be kept meanwhile.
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
        return ScanCalls.spell(NAME, scanId);
    }

    public void register(Connection connection) throws SQLException {
        ScanCalls.register(connection, NAME, this);
    }

    public void open(ExternalScan scan, Cancellation ofQuery) {
        scan.cancellation = ofQuery;
        open.put(scan.id(), scan);
    }

    public void close(ExternalScan scan) {
        open.remove(scan.id());
        scan.closeReadings();
    }

    @Override
    public ExternalScan bind(DuckDBTableFunctionBindInfo info) {
        ExternalScan scan = requireNonNull(open.get(ScanCalls.scanId(info)));
        Projection.declare(scan.types(), info);
        return scan;
    }

    @Override
    public Reading init(DuckDBTableFunctionInitInfo info) {
        ExternalScan scan = info.getBindData();
        info.setMaxThreads(1);
        return new Reading(scan, Projection.of(scan.types(), info));
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter output) {
        Reading reading = info.getInitData();
        if (Thread.currentThread().getContextClassLoader() == null) {
            // DuckDB's own threads have none, and codecs look for their resources through it.
            Thread.currentThread().setContextClassLoader(ExternalScanFunction.class.getClassLoader());
        }
        try (Cancellation.Scope bound = reading.scan.cancellation.bind()) {
            return reading.fill(output);
        } catch (RuntimeException failure) {
            throw reading.scan.fail(failure);
        }
    }
}
