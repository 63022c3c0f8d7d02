package dev.penstock.query.rows;

import dev.penstock.store.columns.ColumnBatch;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of a query or another statement, as column batches. It is read once, and closed by its reader. */
public interface ResultBatches extends AutoCloseable {
    /** A result whose batches are already in memory. */
    static ResultBatches of(List<ResultColumn> columns, List<ColumnBatch> batches) {
        Iterator<ColumnBatch> remaining =
                batches.stream().filter(batch -> batch.rows() > 0).iterator();
        return new ResultBatches() {
            @Override
            public List<ResultColumn> columns() {
                return columns;
            }

            @Override
            public @Nullable ColumnBatch nextBatch() {
                return remaining.hasNext() ? remaining.next() : null;
            }

            @Override
            public void close() {}
        };
    }

    List<ResultColumn> columns();

    /**
     * The next batch, or null after the last. A batch is never empty. The caller may keep it, but must not change it. A
     * query can still fail here, after earlier batches were read.
     */
    @Nullable
    ColumnBatch nextBatch();

    /** Reads this result a row at a time, for an edge that needs boxed values. Closing the rows closes the result. */
    default Rows rows() {
        return new BoxedRows(this);
    }

    @Override
    void close();
}
