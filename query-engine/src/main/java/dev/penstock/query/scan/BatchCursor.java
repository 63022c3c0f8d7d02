package dev.penstock.query.scan;

import dev.penstock.query.transfer.VectorWriter;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.segments.ColumnRange;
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

    /** Skips the rows whose value in this column of the batch fails the filter. */
    void narrow(int column, KeyFilter filter) {
        Column values = batch.column(column);
        if (values.nulls().cardinality() == values.size()) {
            count = 0;
            return;
        }
        keys = keys.length < batch.rows() ? new long[batch.rows()] : keys;
        ColumnRange.keysOf(filter.column().type(), values, 0, values.size(), keys);
        count = filter.narrow(keys, rows, count);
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
