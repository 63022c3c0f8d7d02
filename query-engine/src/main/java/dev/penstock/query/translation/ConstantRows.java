package dev.penstock.query.translation;

import dev.penstock.expressions.evaluation.KernelCompiler;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.tree.Terms;
import dev.penstock.query.external.ExternalTable;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.columns.ColumnBatch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A long VALUES or IN list, evaluated in Java and handed to the query as a table. As SQL, each value would cost DuckDB
 * about 8 KB outside its memory limit.
 */
final class ConstantRows implements ExternalTable {
    private static final int MAX_VALUES_AS_SQL = 5000;

    private final List<ResultColumn> columns;
    private final List<ColumnBatch> batches = new ArrayList<>();

    private ConstantRows(List<ResultColumn> columns) {
        this.columns = columns;
    }

    /** Whether the list is long, and none of its values depends on a column or a table. */
    static boolean suits(List<Term> values) {
        return values.size() > MAX_VALUES_AS_SQL
                && !Terms.anyMatch(
                        values,
                        term -> term instanceof Term.Input
                                || term instanceof Term.Subquery
                                || term instanceof Term.Aggregate);
    }

    /** {@code values} has a list for each column, with a term of that column's type for each row. */
    static Output of(List<List<Term>> values, List<ResultColumn> columns, Translation translation) {
        ConstantRows table = new ConstantRows(new Output("", columns).resultColumns());
        int rows = values.get(0).size();
        int row = 0;
        while (row < rows) {
            Cancellation.check();
            ColumnBatch batch = ColumnBatch.empty(
                    table.columns.stream().map(ResultColumn::type).toList());
            for (; row < rows && !batch.isFull(); row++) {
                for (int column = 0; column < columns.size(); column++) {
                    batch.column(column)
                            .appendRow(
                                    KernelCompiler.evaluateConstant(
                                            values.get(column).get(row)),
                                    0);
                }
                batch.addRows(1);
            }
            table.batches.add(batch);
        }
        return new Output(translation.scan(table).sql(), columns);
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
