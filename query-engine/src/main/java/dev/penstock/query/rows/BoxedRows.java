package dev.penstock.query.rows;

import dev.penstock.store.columns.ColumnBatch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cursor over a result's batches that boxes one row at a time. */
final class BoxedRows implements Rows {
    private final ResultBatches result;
    private @Nullable ColumnBatch batch;
    private int nextRow;

    BoxedRows(ResultBatches result) {
        this.result = result;
    }

    @Override
    public List<ResultColumn> columns() {
        return result.columns();
    }

    @Override
    public @Nullable List<@Nullable Object> next() {
        if (batch == null || nextRow == batch.rows()) {
            batch = result.nextBatch();
            nextRow = 0;
        }
        if (batch == null) {
            return null;
        }
        List<ResultColumn> columns = result.columns();
        List<@Nullable Object> row = new ArrayList<>(columns.size());
        for (int index = 0; index < columns.size(); index++) {
            row.add(BoxedValues.valueAt(
                    batch.column(index), nextRow, columns.get(index).type()));
        }
        nextRow++;
        return row;
    }

    @Override
    public void close() {
        batch = null;
        result.close();
    }
}
