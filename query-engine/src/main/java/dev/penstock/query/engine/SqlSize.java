package dev.penstock.query.engine;

import dev.penstock.sql.tree.SqlException;

/** Refuses SQL that DuckDB could not plan in bounded memory: its memory limit does not cover its planner. */
final class SqlSize {
    /** Each takes the planner some 8 KB. */
    private static final int MAX_OPERATIONS = 40_000;

    private SqlSize() {}

    /** Generated SQL has a cast for each value and a parenthesis for each operation, so it counts those outside quotes. */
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
