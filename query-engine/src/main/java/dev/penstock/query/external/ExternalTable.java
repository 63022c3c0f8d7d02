package dev.penstock.query.external;

import dev.penstock.query.rows.ResultColumn;
import dev.penstock.store.columns.ColumnBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table whose rows are not in the store, such as staged files. Any method may throw {@link SqlException}. */
public interface ExternalTable {
    List<ResultColumn> columns();

    /** For staged files under {@code *}: this table, with columns up to the files' last field. */
    default ExternalTable withEveryField() {
        return this;
    }

    /**
     * Starts a pass over the rows. One query may make several.
     *
     * @param wantedColumns indexes into {@link #columns}. Each batch has these columns, in this order. There may be
     *     none, and then only the batches' row counts matter.
     */
    Batches scan(List<Integer> wantedColumns);

    /**
     * One pass over the rows. Threads may use it one at a time. It is closed once, whether or not it was read to its
     * end.
     */
    interface Batches extends AutoCloseable {
        /** The next batch, which is valid only until the next call, or null after the last. */
        @Nullable
        ColumnBatch next();

        @Override
        void close();
    }
}
