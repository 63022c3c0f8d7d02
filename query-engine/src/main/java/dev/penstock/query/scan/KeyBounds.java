package dev.penstock.query.scan;

import dev.penstock.store.columns.Column;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.segments.ColumnRange;
import dev.penstock.store.segments.Segment;
import java.util.List;

/** The keys, as {@link ColumnRange} has them, that a column must lie between. Each pair is a least and a greatest. */
record KeyBounds(TableColumn column, List<Pair> pairs) {
    record Pair(long least, long greatest) {}

    boolean admits(Segment segment) {
        return segment.range(column)
                .filter(range ->
                        pairs.stream().anyMatch(pair -> range.max() >= pair.least() && range.min() <= pair.greatest()))
                .isPresent();
    }

    /**
     * Drops from a list of rows those that surely fail, and gives its new length. DuckDB still tests the others; this
     * only spares the dropped ones the crossing, which costs far more than the test.
     */
    int narrow(Column values, int[] rows, int count) {
        if (values.nulls().cardinality() == values.size()) {
            return 0;
        }
        long least = pairs.stream().mapToLong(Pair::least).min().orElse(Long.MAX_VALUE);
        long greatest = pairs.stream().mapToLong(Pair::greatest).max().orElse(Long.MIN_VALUE);
        // A null row has some key too, and DuckDB drops the row if that passes.
        long[] keys = new long[values.size()];
        ColumnRange.keysOf(column.type(), values, 0, keys.length, keys);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[kept] = row;
            // Below the least, the difference wraps round to a large one, so one test with no branch does for both
            // ends.
            kept += keys[row] - least + Long.MIN_VALUE <= greatest - least + Long.MIN_VALUE ? 1 : 0;
        }
        return kept;
    }
}
