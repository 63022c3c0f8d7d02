package dev.penstock.cli;

import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.runtime.Quantities;
import dev.penstock.service.statements.session.Control;
import dev.penstock.sql.tree.SqlException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts the rows that are printed, and breaks off a long result at Ctrl-C. */
final class CountedRows implements Rows {
    /** A short result is printed in any case, since it may tell what a statement has done. */
    private static final int ALWAYS_PRINTED = 2000;

    private final Rows rows;
    private final Foreground foreground;
    private long count;

    CountedRows(Rows rows, Foreground foreground) {
        this.rows = rows;
        this.foreground = foreground;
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
        if (count >= ALWAYS_PRINTED && foreground.isInterrupted()) {
            throw Control.cancellation("The output was stopped after " + Quantities.count(count, "row")
                    + ". That does not undo the statement.");
        }
        try {
            List<@Nullable Object> row = rows.next();
            count += row == null ? 0 : 1;
            return row;
        } catch (SqlException e) {
            // With no daemon, a query runs on while its rows are read.
            throw foreground.isInterrupted() ? Control.cancellation() : e;
        }
    }

    @Override
    public void close() {
        rows.close();
    }
}
