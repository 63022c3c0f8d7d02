package dev.penstock.service.statements.relations;

import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.rows.RowBatches;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.store.columns.ColumnBatch;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets a query read what a statement would show. Each scan asks for the rows afresh. */
record RowsTable(List<ResultColumn> columns, Supplier<Rows> source) implements ExternalTable {
    static <T> RowsTable of(ResultTable<T> layout, Supplier<Iterator<T>> items) {
        return new RowsTable(layout.of(List.of()).columns(), () -> layout.of(items.get()));
    }

    @Override
    public Batches scan(List<Integer> wantedColumns) {
        Rows rows = source.get();
        return new Batches() {
            @Override
            public @Nullable ColumnBatch next() {
                return RowBatches.next(rows, wantedColumns);
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }
}
