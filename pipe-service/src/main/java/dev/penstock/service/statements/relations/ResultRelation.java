package dev.penstock.service.statements.relations;

import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.service.statements.session.ResultTable;
import dev.penstock.store.columns.ColumnBatch;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets a query read a statement's result as a table. Each scan asks the source for a new result. */
record ResultRelation(List<ResultColumn> columns, Supplier<ResultBatches> source) implements ExternalTable {
    static <T> ResultRelation of(ResultTable<T> layout, Supplier<Iterator<T>> items) {
        return new ResultRelation(layout.of(List.of()).columns(), () -> layout.of(items.get()));
    }

    @Override
    public Batches scan(List<Integer> wantedColumns) {
        ResultBatches result = source.get();
        return new Batches() {
            @Override
            public @Nullable ColumnBatch next() {
                ColumnBatch batch = result.nextBatch();
                return batch == null
                        ? null
                        : new ColumnBatch(
                                wantedColumns.stream().map(batch::column).toList(), batch.rows());
            }

            @Override
            public void close() {
                result.close();
            }
        };
    }
}
