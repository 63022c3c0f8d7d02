package dev.penstock.query.scan;

import dev.penstock.store.columns.ColumnBatch;
import java.util.List;
import org.duckdb.DuckDBDataChunkWriter;

/** Hands a batch to DuckDB, as many rows at a time as it takes. */
final class BatchCursor {
    private ColumnBatch batch = new ColumnBatch(List.of(), 0);
    private int rows;
    private int position;

    boolean isSpent() {
        return position == rows;
    }

    void moveTo(ColumnBatch next) {
        batch = next;
        rows = next.rows();
        position = 0;
    }

    /** Writes the next rows and says how many. */
    int fill(Projection projection, DuckDBDataChunkWriter output) {
        int count = (int) Math.min(output.capacity(), rows - position);
        for (int index = 0; index < projection.columns().size(); index++) {
            projection
                    .transfers()
                    .get(index)
                    .write(
                            batch.column(index),
                            position,
                            count,
                            output.vector(projection.vectors().get(index)));
        }
        position += count;
        return count;
    }
}
