package dev.penstock.query.scan;

import dev.penstock.query.terms.VectorWriter;
import dev.penstock.store.columns.ColumnBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.duckdb.DuckDBDataChunkWriter;

/** Hands a batch to DuckDB, as many rows at a time as it takes. */
final class BatchCursor {
    static final ColumnBatch NO_ROWS = new ColumnBatch(List.of(), 0);

    private final List<VectorWriter> writers = new ArrayList<>();
    private ColumnBatch batch = NO_ROWS;
    private int[] rows = new int[0];
    private int count;
    private int position;

    boolean isSpent() {
        return position == count;
    }

    void moveTo(ColumnBatch next) {
        batch = next;
        count = next.rows();
        position = 0;
        rows = rows.length < count ? new int[count] : rows;
        for (int row = 0; row < count; row++) {
            rows[row] = row;
        }
    }

    /** Passes over the rows in which a column of the batch is out of bounds. */
    void narrow(int column, KeyBounds bounds) {
        count = bounds.narrow(batch.column(column), rows, count);
    }

    /** Writes the next rows and says how many. */
    int fill(Projection projection, DuckDBDataChunkWriter output) {
        if (writers.isEmpty()) {
            projection.transfers().forEach(transfer -> writers.add(new VectorWriter(transfer)));
        }
        int[] some = Arrays.copyOfRange(rows, position, (int) Math.min(position + output.capacity(), count));
        for (int index = 0; index < writers.size(); index++) {
            writers.get(index)
                    .write(
                            batch.column(index),
                            some,
                            output.vector(projection.vectors().get(index)));
        }
        position += some.length;
        return some.length;
    }
}
