package dev.penstock.query.translation;

import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.rows.RowBatches;
import dev.penstock.query.rows.Rows;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Expression;
import dev.penstock.store.columns.ColumnBatch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A long VALUES or IN list, worked out a chunk at a time and handed to the query as data. In one statement, each of its
 * values would cost DuckDB about 8 KB outside its memory limit.
 */
final class ConstantRows implements ExternalTable {
    private static final int MAX_VALUES_AS_SQL = 5000;
    private static final int VALUES_PER_CHUNK = 500;

    private final List<ResultColumn> columns;
    private final List<ColumnBatch> batches = new ArrayList<>();

    private ConstantRows(List<ResultColumn> columns) {
        this.columns = columns;
    }

    /** Whether the list is long, and none of its values depends on a column or a table. */
    static boolean suits(List<Expression> values) {
        return values.size() > MAX_VALUES_AS_SQL && values.stream().allMatch(Positions::isConstant);
    }

    /** @param rows terms of the columns' types */
    static Output of(List<List<Term>> rows, List<ResultColumn> columns, Translation translation) {
        ConstantRows table =
                new ConstantRows(columns.stream().map(Plan::withStorableType).toList());
        int rowsPerChunk = Math.max(1, VALUES_PER_CHUNK / columns.size());
        List<Integer> all = IntStream.range(0, columns.size()).boxed().toList();
        for (int first = 0; first < rows.size(); first += rowsPerChunk) {
            String sql = valuesSql(rows.subList(first, Math.min(first + rowsPerChunk, rows.size())));
            try (Rows chunk =
                    translation.environment().runner().run(new Plan(sql, table.columns, List.of(), List.of(), null))) {
                for (ColumnBatch batch = RowBatches.next(chunk, all);
                        batch != null;
                        batch = RowBatches.next(chunk, all)) {
                    table.batches.add(batch);
                }
            }
        }
        return new Output(translation.scan(table).sql(), columns);
    }

    static String valuesSql(List<List<Term>> rows) {
        return "VALUES "
                + Term.join(
                        ", ",
                        rows.stream()
                                .map(row -> "(" + Term.join(", ", row) + ")")
                                .toList());
    }

    @Override
    public List<ResultColumn> columns() {
        return columns;
    }

    @Override
    public Batches scan(List<Integer> wantedColumns) {
        Iterator<ColumnBatch> remaining = batches.iterator();
        return new Batches() {
            @Override
            public @Nullable ColumnBatch next() {
                if (!remaining.hasNext()) {
                    return null;
                }
                ColumnBatch batch = remaining.next();
                return new ColumnBatch(wantedColumns.stream().map(batch::column).toList(), batch.rows());
            }

            @Override
            public void close() {}
        };
    }
}
