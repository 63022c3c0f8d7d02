package dev.penstock.query.scan;

import dev.penstock.query.transfer.VectorWriter;
import dev.penstock.store.columns.ColumnBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.duckdb.DuckDBDataChunkWriter;

/** Feeds one column batch to DuckDB, a chunk at a time. */
final class BatchCursor {
    static final ColumnBatch NO_ROWS = new ColumnBatch(List.of(), 0);

    private final List<VectorWriter> writers = new ArrayList<>();
    private ColumnBatch batch = NO_ROWS;
    private int[] rows = new int[0];
    private long[] keys = new long[0];
    private int count;
    private int position;

    boolean isExhausted() {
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

    /** Skips the rows whose value in this column of the batch is outside the bounds. */
    void narrow(int column, KeyBounds bounds) {
        keys = keys.length < batch.rows() ? new long[batch.rows()] : keys;
        count = bounds.narrow(batch.column(column), rows, count, keys);
    }

    /** Writes the next chunk, and returns its number of rows. */
    int fill(Projection projection, DuckDBDataChunkWriter output) {
        if (writers.isEmpty()) {
            projection.transfers().forEach(transfer -> writers.add(new VectorWriter(transfer)));
        }
        int[] chunkRows = Arrays.copyOfRange(rows, position, (int) Math.min(position + output.capacity(), count));
        for (int index = 0; index < writers.size(); index++) {
            writers.get(index)
                    .write(
                            batch.column(index),
                            chunkRows,
                            output.vector(projection.vectors().get(index)));
        }
        position += chunkRows.length;
        return chunkRows.length;
    }
}
