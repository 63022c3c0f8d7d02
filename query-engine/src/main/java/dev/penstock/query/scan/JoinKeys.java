package dev.penstock.query.scan;

import dev.penstock.query.driver.ChunkReader;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.segments.ColumnRange;
import dev.penstock.store.types.ColumnType;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;

/** The keys that the other side of a join has. It passes each of them, and about one in thirty of all others. */
final class JoinKeys implements KeyFilter {
    /** Past this many, only the lowest and the highest key are kept. */
    private static final int MAX_KEYS = 1 << 20;

    private static final int BITS_PER_KEY = 32;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final TableColumn column;
    private final long[] sorted;
    /** A Bloom filter with one hash function. */
    private final long[] bits;

    private final int shift;

    /** A query with one column and no NULLs, whose type has the keys of the table's column. */
    record Query(TableColumn column, ColumnType type, String sql) {
        KeyFilter run(Restriction.Evaluator evaluator) throws SQLException {
            ChunkReader result = evaluator.read(sql, List.of(type));
            LongSummaryStatistics all = new LongSummaryStatistics();
            LongStream.Builder kept = LongStream.builder();
            for (ColumnBatch batch = result.next(); batch != null; batch = result.next()) {
                long[] keys = new long[batch.rows()];
                ColumnRange.keysOf(type, batch.column(0), 0, keys.length, keys);
                Arrays.stream(keys).forEach(all.getCount() < MAX_KEYS ? all.andThen(kept) : all);
            }
            return all.getCount() <= MAX_KEYS
                    ? new JoinKeys(column, kept.build().toArray())
                    : new KeyBounds(column, List.of(new KeyBounds.Interval(all.getMin(), all.getMax())));
        }
    }

    private JoinKeys(TableColumn column, long[] keys) {
        this.column = column;
        this.sorted = keys;
        Arrays.sort(sorted);
        this.shift = Long.numberOfLeadingZeros(Math.max(Long.SIZE, (long) keys.length * BITS_PER_KEY) - 1);
        this.bits = new long[(1 << (Long.SIZE - shift)) / Long.SIZE];
        for (long key : keys) {
            bits[bitOf(key) >>> 6] |= 1L << bitOf(key);
        }
    }

    @Override
    public TableColumn column() {
        return column;
    }

    @Override
    public boolean admits(ColumnRange range) {
        int found = Arrays.binarySearch(sorted, range.min());
        int firstInRange = found >= 0 ? found : -found - 1;
        return firstInRange < sorted.length && sorted[firstInRange] <= range.max();
    }

    @Override
    public int narrow(long[] keys, int[] rows, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int bit = bitOf(keys[rows[i]]);
            rows[kept] = rows[i];
            kept += (int) (bits[bit >>> 6] >>> bit) & 1;
        }
        return kept;
    }

    private int bitOf(long key) {
        return (int) ((key * GOLDEN_RATIO) >>> shift);
    }
}
