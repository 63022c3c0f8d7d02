package dev.penstock.query.external;

import dev.penstock.query.rows.ResultColumn;
import dev.penstock.store.columns.ColumnBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that are not in the store, such as those of staged files. Any method may throw {@link SqlException}. */
public interface ExternalTable {
    List<ResultColumn> columns();

    /** For staged files under {@code *}: this table, with columns up to the files' last field. */
    default ExternalTable withEveryField() {
        return this;
    }

    /**
     * Starts a reading, of which one query may make several.
     *
     * @param wantedColumns indexes into {@link #columns}. Each batch has these columns, in this order. There may be
     *     none, and then only the batches' row counts matter.
     */
    Batches scan(List<Integer> wantedColumns);

    /** One reading. Threads may take turns with it, and it is closed once, whether or not it was read to its end. */
    interface Batches extends AutoCloseable {
        /** The next rows, which are used only until the next call, or null after the last. */
        @Nullable
        ColumnBatch next();

        @Override
        void close();
    }
}
