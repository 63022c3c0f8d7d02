package dev.penstock.query.scan;

import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.segments.ColumnRange;
import java.util.List;

/** The intervals in which a column's value must lie, as the order-preserving keys of {@link ColumnRange}. */
final class KeyBounds implements KeyFilter {
    /** An interval of keys, inclusive at both ends. */
    record Interval(long min, long max) {}

    private final TableColumn column;
    private final List<Interval> intervals;
    private final long min;
    private final long max;

    KeyBounds(TableColumn column, List<Interval> intervals) {
        this.column = column;
        this.intervals = intervals;
        this.min = intervals.stream().mapToLong(Interval::min).min().orElse(Long.MAX_VALUE);
        this.max = intervals.stream().mapToLong(Interval::max).max().orElse(Long.MIN_VALUE);
    }

    @Override
    public TableColumn column() {
        return column;
    }

    @Override
    public boolean admits(ColumnRange range) {
        return intervals.stream().anyMatch(interval -> range.max() >= interval.min() && range.min() <= interval.max());
    }

    @Override
    public int narrow(long[] keys, int[] rows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int row = rows[i];
            rows[kept] = row;
            // One unsigned comparison, with no branch, tests both ends: below min, the difference wraps to a large one.
            kept += keys[row] - min + Long.MIN_VALUE <= max - min + Long.MIN_VALUE ? 1 : 0;
        }
        return kept;
    }
}
