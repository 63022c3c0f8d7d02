package dev.penstock.query.scan;

import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.rows.ResultColumn;
import java.util.ArrayList;
import java.util.List;

/** One reference to an external table in a query, with the readers that DuckDB has opened on it. */
public final class ExternalScan extends AbstractScan {
    private final ExternalTable table;
    private final List<ResultColumn> columns;
    private final List<ExternalTable.Batches> readers = new ArrayList<>();

    public ExternalScan(ExternalTable table) {
        this.table = table;
        this.columns = table.columns();
    }

    @Override
    public List<ResultColumn> columns() {
        return columns;
    }

    /** DuckDB SQL that selects the table's rows, with its columns in order. */
    public String rowsSql() {
        return Projection.rowsSql(types(), ExternalScanFunction.call(id()));
    }

    synchronized ExternalTable.Batches openReader(List<Integer> wantedColumns) {
        ExternalTable.Batches batches = table.scan(wantedColumns);
        readers.add(batches);
        return batches;
    }

    synchronized void closeReaders() {
        List<ExternalTable.Batches> closing = List.copyOf(readers);
        readers.clear();
        closing.forEach(ExternalTable.Batches::close);
    }
}
