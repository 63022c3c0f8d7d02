package dev.penstock.query.scan;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.segments.Warehouse;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/**
 * The table function through which DuckDB reads our tables, given the id of an open {@link Scan}. Threads take
 * segments in turn, and where a query must keep the order of its rows DuckDB uses just one.
 */
public final class ScanFunction implements DuckDBTableFunction<Scan, ScanFunction.Pass, SegmentCursor> {
    /**
     * The first column. DuckDB asks for that one when it needs only to know how many rows there are, and this way no
     * segment is read for it.
     */
    static final String ROW_COUNT = "row_count";

    private static final String NAME = "scan_table";

    private final Warehouse warehouse;
    private final Map<Long, Scan> open = new ConcurrentHashMap<>();

    /**
     * One run through a scan's segments.
     *
     * @param columns the columns to read
     * @param vectors for each of them, which vector of the output it fills
     */
    public record Pass(Scan scan, List<TableColumn> columns, List<Integer> vectors, AtomicInteger nextSegment) {}

    public ScanFunction(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    static String call(long scanId) {
        return NAME + "(" + scanId + ")";
    }

    static String columnName(int index) {
        return "c" + index;
    }

    public void register(Connection connection) throws SQLException {
        DuckDBFunctions.tableFunction()
                .withName(NAME)
                .withParameter(long.class)
                .withProjectionPushdown()
                .withFunction(this)
                .register(connection);
    }

    public void open(Scan scan) {
        open.put(scan.id(), scan);
    }

    public void close(Scan scan) {
        open.remove(scan.id());
    }

    @Override
    public Scan bind(DuckDBTableFunctionBindInfo info) {
        Scan scan = requireNonNull(open.get(info.getParameter(0).getLong()));
        info.addResultColumn(ROW_COUNT, DuckDBColumnType.BIGINT);
        List<TableColumn> columns = scan.table().columns();
        for (int index = 0; index < columns.size(); index++) {
            info.addResultColumn(
                    columnName(index), Transfer.of(columns.get(index).type()).vectorType);
        }
        info.setCardinality(scan.countsOnly() ? 1 : scan.rows(), true);
        return scan;
    }

    @Override
    public Pass init(DuckDBTableFunctionInitInfo info) {
        Scan scan = info.getBindData();
        List<TableColumn> columns = new ArrayList<>();
        List<Integer> vectors = new ArrayList<>();
        for (int vector = 0; vector < info.getColumnCount(); vector++) {
            long index = info.getColumnIndex(vector);
            if (index > 0) {
                columns.add(scan.table().columns().get((int) index - 1));
                vectors.add(vector);
            }
        }
        info.setMaxThreads(scan.countsOnly() ? 1 : Math.max(1, scan.segments().size()));
        return new Pass(scan, columns, vectors, new AtomicInteger());
    }

    @Override
    public SegmentCursor localInit(DuckDBTableFunctionInitInfo info) {
        return new SegmentCursor(warehouse);
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter output) {
        Pass pass = info.getInitData();
        if (pass.scan().countsOnly()) {
            output.vector(0).setLong(0, pass.scan().rows());
            return pass.nextSegment().getAndIncrement() == 0 ? 1 : 0;
        }
        SegmentCursor cursor = info.getLocalInitData();
        try {
            return cursor.fill(pass, output);
        } catch (IOException unreadable) {
            throw pass.scan()
                    .fail(new StoreException(
                            "A segment of " + pass.scan().table().name() + " could not be read: "
                                    + unreadable.getMessage(),
                            unreadable));
        } catch (RuntimeException failure) {
            throw pass.scan().fail(failure);
        }
    }
}
