package dev.penstock.query.engine;

import dev.penstock.sql.tree.SqlException;

/** Refuses SQL that DuckDB could not plan in bounded memory: its memory limit does not cover its planner. */
final class SqlSizeLimit {
    /** Each operation costs DuckDB's planner about 8 KB. */
    private static final int MAX_OPERATIONS = 40_000;

    private SqlSizeLimit() {}

    /**
     * Counts casts and parentheses outside quotes: generated SQL has a cast for each value, and a parenthesis for each
     * operation.
     */
    static void check(String sql) {
        int operations = 0;
        char quote = 0;
        for (int i = 0; i < sql.length(); i++) {
            char next = sql.charAt(i);
            if (quote != 0) {
                quote = next == quote ? 0 : quote;
            } else if (next == '\'' || next == '"') {
                quote = next;
            } else if (next == '(' || sql.startsWith("::", i)) {
                operations++;
            }
        }
        if (operations > MAX_OPERATIONS) {
            throw SqlException.invalid("The statement has more than the limit of 40,000 values and operations."
                    + " Split it. A VALUES or IN list does not count if it holds no column and no subquery.");
        }
    }
}
