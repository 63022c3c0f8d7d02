package dev.penstock.query.scan;

import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.segments.ColumnRange;

/** A test of one column that every row of a query's result passes, on the order-preserving keys of {@link ColumnRange}. */
sealed interface KeyFilter permits KeyBounds, JoinKeys {
    TableColumn column();

    /** Whether any key of the range may pass. */
    boolean admits(ColumnRange range);

    /**
     * Removes from the first {@code count} rows those that certainly fail, and returns how many are left. DuckDB still tests
     * those; this only saves passing it the others, which costs far more than the test.
     *
     * @param keys by row. A NULL has an arbitrary key, and if that passes, DuckDB drops the row
     */
    int narrow(long[] keys, int[] rows, int count);
}
