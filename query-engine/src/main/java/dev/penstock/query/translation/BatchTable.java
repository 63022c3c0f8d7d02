package dev.penstock.query.translation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.sql.tree.Relation;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A batch of bound values as a table, so that the SQL of an INSERT does not grow with the number of rows. */
record BatchTable(Relation.Batch values) implements ExternalTable {
    @Override
    public List<ResultColumn> columns() {
        return IntStream.rangeClosed(1, values.columns().size())
                .mapToObj(number -> new ResultColumn(Relation.Batch.columnName(number), ColumnType.Text.VARCHAR))
                .toList();
    }

    @Override
    public Batches scan(List<Integer> wantedColumns) {
        return new Batches() {
            private int row;

            @Override
            public @Nullable ColumnBatch next() {
                ColumnBatch batch =
                        ColumnBatch.empty(Collections.nCopies(wantedColumns.size(), ColumnType.Text.VARCHAR));
                for (; row < values.columns().get(0).size() && !batch.isFull(); row++) {
                    for (int index = 0; index < wantedColumns.size(); index++) {
                        append(values.columns().get(wantedColumns.get(index)).get(row), (TextColumn)
                                batch.column(index));
                    }
                    batch.addRows(1);
                }
                return batch.rows() == 0 ? null : batch;
            }

            @Override
            public void close() {}
        };
    }

    private static void append(@Nullable String text, TextColumn column) {
        if (text == null) {
            column.appendNull();
        } else {
            byte[] bytes = text.getBytes(UTF_8);
            column.append(bytes, 0, bytes.length);
        }
    }
}
