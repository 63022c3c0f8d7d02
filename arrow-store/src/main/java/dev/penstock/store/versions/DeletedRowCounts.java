package dev.penstock.store.versions;

import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.catalog.SqlBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;
import org.roaringbitmap.RoaringBitmap;

/** Counts, for each load, the rows that have left its table while the load itself still stands. */
public final class DeletedRowCounts {
    private DeletedRowCounts() {}

    /** How many rows DELETE has removed of some loads. */
    public static long total(Handle handle, List<Long> loadIds) {
        List<Long> counts = new ArrayList<>();
        new Lookup(handle, "SELECT row_count FROM deleted_rows WHERE load_id IN (<keys>)")
                .select(loadIds, row -> counts.add(row.getLong(1)));
        return counts.stream().mapToLong(Long::longValue).sum();
    }

    static void addDeleted(Handle handle, TableSegment segment, RoaringBitmap positions) {
        Map<Long, Long> byLoad = new TreeMap<>();
        for (LoadRanges.LoadedRows rows : LoadRanges.inSegment(handle, segment)) {
            long count = positions.rangeCardinality(rows.firstRow(), rows.endRow());
            if (count > 0) {
                byLoad.merge(rows.loadId(), count, Long::sum);
            }
        }
        SqlBatch counts = additions(handle);
        byLoad.forEach((loadId, count) -> counts.add(loadId, count, 0));
        counts.execute();
    }

    /** Counts a row that was replaced because its file grew inside its record. */
    static void addSuperseded(Handle handle, long loadId) {
        additions(handle).add(loadId, 0, 1).execute();
    }

    private static SqlBatch additions(Handle handle) {
        return new SqlBatch(handle, """
                INSERT INTO deleted_rows (load_id, row_count, superseded_count) VALUES (?, ?, ?)
                ON CONFLICT (load_id) DO UPDATE SET row_count = deleted_rows.row_count + excluded.row_count,
                    superseded_count = deleted_rows.superseded_count + excluded.superseded_count""");
    }
}
