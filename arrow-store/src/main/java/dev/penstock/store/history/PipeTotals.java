package dev.penstock.store.history;

import dev.penstock.store.catalog.SqlBatch;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The files and rows that a pipe has loaded, without the loads that a reload of the same file replaced. They are kept
 * as running sums, so that reading them does not scan the history.
 */
public record PipeTotals(long files, long rows, @Nullable Instant lastLoaded) {
    public static final PipeTotals NONE = new PipeTotals(0, 0, null);

    /** By the pipe's name. */
    static Map<String, PipeTotals> all(Handle handle) {
        return handle.select("SELECT pipe, file_count, row_count, last_loaded_at FROM pipe_totals")
                .map((row, context) -> Map.entry(
                        row.getString(1),
                        new PipeTotals(row.getLong(2), row.getLong(3), Instant.ofEpochMilli(row.getLong(4)))))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    static void add(Handle handle, String pipe, List<Load> loads, long finishedAt) {
        LongSummaryStatistics rows = loads.stream()
                .filter(load -> load.status().addsRows())
                .mapToLong(load -> load.rows().loaded())
                .summaryStatistics();
        if (rows.getCount() > 0) {
            handle.execute("""
                    INSERT INTO pipe_totals (pipe, file_count, row_count, last_loaded_at) VALUES (?, ?, ?, ?)
                    ON CONFLICT (pipe) DO UPDATE SET file_count = pipe_totals.file_count + excluded.file_count,
                        row_count = pipe_totals.row_count + excluded.row_count,
                        last_loaded_at = excluded.last_loaded_at""", pipe, rows.getCount(), rows.getSum(), finishedAt);
        }
    }

    /** Takes replaced loads off their pipes' totals. Only a load that added rows can be replaced. */
    static void subtract(Handle handle, Collection<Long> replacedLoadIds) {
        SqlBatch updates = new SqlBatch(handle, """
                UPDATE pipe_totals SET file_count = file_count - 1, row_count = row_count - loads.rows_loaded
                FROM loads WHERE loads.id = ? AND loads.pipe = pipe_totals.pipe""");
        replacedLoadIds.forEach(id -> updates.add(id));
        updates.execute();
    }
}
