package dev.penstock.cli;

import dev.penstock.query.engine.QueryErrors;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.sql.tree.SqlException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts a result's rows as they are printed, and stops a long result at Ctrl-C. */
final class CountedRows implements Rows {
    /** This many rows are printed even after Ctrl-C, since they may report what the statement did. */
    private static final int ALWAYS_PRINTED = 2000;

    private final Rows rows;
    private final StatementWaiter waiter;
    private long count;

    CountedRows(Rows rows, StatementWaiter waiter) {
        this.rows = rows;
        this.waiter = waiter;
    }

    long count() {
        return count;
    }

    @Override
    public List<ResultColumn> columns() {
        return rows.columns();
    }

    @Override
    public @Nullable List<@Nullable Object> next() {
        if (count >= ALWAYS_PRINTED && waiter.isInterrupted()) {
            throw QueryErrors.cancelled("The output was stopped after " + HumanText.count(count, "row")
                    + ". That does not undo the statement.");
        }
        try {
            List<@Nullable Object> row = rows.next();
            count += row == null ? 0 : 1;
            return row;
        } catch (SqlException e) {
            // Without a daemon, the query is still running while its rows are read, so Ctrl-C can make it fail here.
            throw waiter.isInterrupted() ? QueryErrors.cancelled() : e;
        }
    }

    @Override
    public void close() {
        rows.close();
    }
}
