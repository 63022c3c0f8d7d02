package dev.penstock.store.versions;

import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.segments.LineageRun;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;

/**
 * Maps loads to their rows and back. Each load is given ranges of row ids when it commits. A row keeps its id when
 * compaction moves it, so a range is never updated.
 */
public final class LoadRanges {
    /** Row ids that one load was given by one version. */
    public record Range(long firstRowId, long rows, long loadId, long version) {
        long endRowId() {
            return firstRowId + rows;
        }
    }

    /**
     * Consecutive positions in a segment whose rows came from one load. They may include deleted rows.
     *
     * @param updated whether an update wrote these rows, and not the load itself
     */
    public record LoadedRows(TableSegment segment, int firstRow, int endRow, long loadId, boolean updated) {
        public long visibleRows() {
            return endRow - firstRow - segment.hidden().rangeCardinality(firstRow, endRow);
        }
    }

    private static final String SELECT = "SELECT first_row_id, row_count, load_id, version FROM load_ranges WHERE ";

    private LoadRanges() {}

    /**
     * Whether every segment of the table starts after the first range that these loads gave, as it does once the table
     * has been emptied. Later loads of a file that grew may have rows in it.
     */
    public static boolean startBeforeAllRows(Handle handle, Table table, Collection<Long> loadIds) {
        NavigableMap<Long, Range> ranges = rangesOf(handle, table, loadIds);
        return !ranges.isEmpty()
                && handle.select(
                                "SELECT 1 FROM table_segments WHERE table_id = ? AND " + SegmentCatalog.LIVE
                                        + " AND min_row_id < ? LIMIT 1",
                                table.id(),
                                ranges.firstKey()
                                        + ranges.firstEntry().getValue().rows())
                        .mapTo(int.class)
                        .findOne()
                        .isEmpty();
    }

    /** Where the rows of some loads are in the current version of a table. */
    public static List<LoadedRows> find(Handle handle, Table table, Collection<Long> loadIds) {
        return locate(handle, table, rangesOf(handle, table, loadIds));
    }

    /** Where the last row of a load is now, or empty if it has been removed. */
    public static Optional<LoadedRows> findLastRow(Handle handle, Table table, long loadId) {
        Map.Entry<Long, Range> last = rangesOf(handle, table, List.of(loadId)).lastEntry();
        if (last == null) {
            return Optional.empty();
        }
        Range row = new Range(
                last.getValue().endRowId() - 1, 1, loadId, last.getValue().version());
        return locate(handle, table, new TreeMap<>(Map.of(row.firstRowId(), row))).stream()
                .filter(found -> found.visibleRows() > 0)
                .findFirst();
    }

    /** The rows of a segment that came from loads, in order. Inserted rows lie in the gaps. */
    public static List<LoadedRows> inSegment(Handle handle, TableSegment segment) {
        return intersect(handle, segment, rangesWithin(handle, segment));
    }

    private static NavigableMap<Long, Range> rangesWithin(Handle handle, TableSegment segment) {
        NavigableMap<Long, Range> ranges = new TreeMap<>();
        handle.createQuery(SELECT + """
                generation = :generation AND first_row_id <= :max AND first_row_id >= coalesce(
                    (SELECT max(first_row_id) FROM load_ranges WHERE generation = :generation AND first_row_id <= :min), 0)""")
                .bind("generation", segment.generation())
                .bind("min", segment.lineage().minRowId())
                .bind("max", segment.lineage().maxRowId())
                .map((row, context) -> read(row))
                .forEach(range -> ranges.put(range.firstRowId(), range));
        return ranges;
    }

    /** The files that all of a segment's rows came from, hidden ones too, in order. */
    public static List<FileRun> files(Handle handle, TableSegment segment) {
        // Once VACUUM has erased a segment, its ranges may be gone too, and its rows would pass for inserted ones.
        if (handle.select("SELECT 1 FROM table_segments WHERE id = ?", segment.id())
                .mapTo(int.class)
                .findOne()
                .isEmpty()) {
            throw new StoreException(
                    "The catalog has no record of segment " + segment.file().key() + ".");
        }
        return files(handle, segment, inSegment(handle, segment), new HashMap<>());
    }

    /** The same for a segment of an open transaction, whose own loads the catalog does not know yet. */
    public static List<FileRun> files(
            Handle handle,
            TableSegment segment,
            List<LineageRun> lineage,
            List<Range> ownRanges,
            Map<Long, String> ownLocations) {
        NavigableMap<Long, Range> ranges = rangesWithin(handle, segment);
        ownRanges.forEach(range -> ranges.put(range.firstRowId(), range));
        return files(handle, segment, intersect(segment, lineage, ranges), new HashMap<>(ownLocations));
    }

    private static List<FileRun> files(
            Handle handle, TableSegment segment, List<LoadedRows> loaded, Map<Long, String> locations) {
        new Lookup(handle, "SELECT id, location FROM loads WHERE id IN (<keys>)")
                .select(
                        loaded.stream().map(LoadedRows::loadId).distinct().toList(),
                        row -> locations.put(row.getLong(1), row.getString(2)));
        List<FileRun> files = new ArrayList<>();
        long end = 0;
        for (LoadedRows rows : loaded) {
            if (rows.firstRow() > end) {
                files.add(new FileRun(null, rows.firstRow()));
            }
            files.add(new FileRun(locations.get(rows.loadId()), rows.endRow()));
            end = rows.endRow();
        }
        if (end < segment.file().rows()) {
            files.add(new FileRun(null, segment.file().rows()));
        }
        return files;
    }

    public static void insert(Handle handle, Table table, List<Range> ranges) {
        SqlBatch inserts = new SqlBatch(
                handle,
                "INSERT INTO load_ranges (generation, first_row_id, row_count, load_id, version) VALUES (?, ?, ?, ?, ?)");
        ranges.forEach(range ->
                inserts.add(table.generation(), range.firstRowId(), range.rows(), range.loadId(), range.version()));
        inserts.execute();
    }

    private static NavigableMap<Long, Range> rangesOf(Handle handle, Table table, Collection<Long> loadIds) {
        NavigableMap<Long, Range> ranges = new TreeMap<>();
        // The "+ 0" disables the index on generation, so that SQLite looks up the loads and does not scan the whole
        // table's ranges.
        new Lookup(handle, SELECT + "generation + 0 = ? AND load_id IN (<keys>)", table.generation())
                .select(List.copyOf(loadIds), row -> ranges.put(row.getLong(1), read(row)));
        return ranges;
    }

    private static List<LoadedRows> locate(Handle handle, Table table, NavigableMap<Long, Range> ranges) {
        if (ranges.isEmpty()) {
            return List.of();
        }
        Range first = ranges.firstEntry().getValue();
        return SegmentCatalog.liveWithRowIds(
                        handle,
                        table,
                        first.firstRowId(),
                        ranges.lastEntry().getValue().endRowId() - 1,
                        first.version())
                .stream()
                .filter(segment -> !overlapping(
                                ranges,
                                segment.lineage().minRowId(),
                                segment.lineage().maxRowId() + 1)
                        .isEmpty())
                .flatMap(segment -> intersect(handle, segment, ranges).stream())
                .toList();
    }

    private static List<LoadedRows> intersect(Handle handle, TableSegment segment, NavigableMap<Long, Range> ranges) {
        return ranges.isEmpty() ? List.of() : intersect(segment, RowLineage.read(handle, segment), ranges);
    }

    private static List<LoadedRows> intersect(
            TableSegment segment, List<LineageRun> lineage, NavigableMap<Long, Range> ranges) {
        List<LoadedRows> found = new ArrayList<>();
        for (LineageRun run : lineage) {
            for (Range range : overlapping(ranges, run.firstRowId(), run.endRowId())) {
                long idToPositionOffset = run.firstRow() - run.firstRowId();
                found.add(new LoadedRows(
                        segment,
                        (int) (Math.max(range.firstRowId(), run.firstRowId()) + idToPositionOffset),
                        (int) (Math.min(range.endRowId(), run.endRowId()) + idToPositionOffset),
                        range.loadId(),
                        run.version() != range.version()));
            }
        }
        return found;
    }

    private static Collection<Range> overlapping(NavigableMap<Long, Range> ranges, long firstRowId, long endRowId) {
        Map.Entry<Long, Range> before = ranges.floorEntry(firstRowId);
        long from = before != null && before.getValue().endRowId() > firstRowId ? before.getKey() : firstRowId;
        return ranges.subMap(from, true, endRowId, false).values();
    }

    private static Range read(ResultSet row) throws SQLException {
        return new Range(row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4));
    }
}
