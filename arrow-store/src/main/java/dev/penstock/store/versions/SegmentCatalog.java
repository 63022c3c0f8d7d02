package dev.penstock.store.versions;

import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.segments.ColumnRange;
import dev.penstock.store.segments.Segment;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the lines of {@code table_segments}. A segment goes through three states:
 *
 * <ol>
 *   <li><b>Live:</b> some of its rows are in the current version of its table.
 *   <li><b>Ended:</b> all its rows are removed, but a version that is still kept has some.
 *   <li><b>Retired:</b> no kept version needs it, and its file goes once no reader pins it. Compaction retires its inputs
 *       straight from live.
 * </ol>
 */
public final class SegmentCatalog {
    /** The SQL condition for a live segment, spelt as its index spells it. */
    public static final String LIVE = "ended_version IS NULL AND retired_revision IS NULL";

    private static final String COLUMNS =
            "id, path, row_count, byte_count, checksum, ranges, generation, arrival, arrival_row, merges,"
                    + " min_row_id, max_row_id, min_version, max_version, run_count, deletion_vector";
    private static final String IN_ORDER = " ORDER BY arrival, arrival_row, id";

    /** A segment with its deletion vector as it is now, and the version that ended it, if one has. */
    record Recorded(
            TableSegment segment,
            long changedVersion,
            @Nullable Long endedVersion) {}

    private SegmentCatalog() {}

    /** A table's live segments, in the order that their rows arrived. */
    public static List<TableSegment> live(Handle handle, Table table) {
        return select(handle, "generation = ? AND " + LIVE + IN_ORDER, table.generation());
    }

    public static Optional<TableSegment> findLive(Handle handle, long id) {
        return select(handle, "id = ? AND " + LIVE, id).stream().findFirst();
    }

    /** A segment that is live, or that ended because its deletion vector came to cover it. */
    public static Optional<TableSegment> findRewritable(Handle handle, long id) {
        return select(
                        handle,
                        "id = ? AND retired_revision IS NULL AND (ended_version IS NULL OR deleted_count = row_count)",
                        id)
                .stream()
                .findFirst();
    }

    /** The segments that only kept versions of a table need. */
    public static List<TableSegment> ended(Handle handle, Table table) {
        return select(handle, "table_id = ? AND ended_version IS NOT NULL AND retired_revision IS NULL", table.id());
    }

    public static long liveBytes(Handle handle, Table table) {
        return handle.select(
                        "SELECT coalesce(sum(byte_count), 0) FROM table_segments WHERE generation = ? AND " + LIVE,
                        table.generation())
                .mapTo(long.class)
                .one();
    }

    /** The number of live segments, by generation. */
    public static Map<Long, Long> countLive(Handle handle) {
        return handle.select("SELECT generation, count(*) FROM table_segments WHERE " + LIVE + " GROUP BY generation")
                .map((row, context) -> Map.entry(row.getLong(1), row.getLong(2)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Whether a segment is live or ended, so that its file must exist. */
    public static boolean isNeeded(Handle handle, long id) {
        return handle.select("SELECT 1 FROM table_segments WHERE id = ? AND retired_revision IS NULL", id)
                .mapTo(int.class)
                .findOne()
                .isPresent();
    }

    /** The live segments that may have rows with ids between the two, both included, and were changed at or after a version. */
    static List<TableSegment> liveWithRowIds(
            Handle handle, Table table, long minRowId, long maxRowId, long sinceVersion) {
        // The addition keeps SQLite on the index of versions, which passes over all older segments.
        return select(
                handle,
                "table_id = ? AND changed_version >= ? AND generation + 0 = ? AND max_row_id >= ? AND min_row_id <= ? AND "
                        + LIVE,
                table.id(),
                sinceVersion,
                table.generation(),
                minRowId,
                maxRowId);
    }

    /** The live and ended segments in which rows were added or removed after a version, in order. */
    static List<Recorded> changedAfter(Handle handle, long tableId, long version) {
        return recorded(handle, "changed_version > ?", tableId, version);
    }

    /** The live segments, and those that ended after a version, in order. */
    static List<Recorded> notEndedBy(Handle handle, long tableId, long version) {
        return recorded(handle, "(ended_version IS NULL OR ended_version > ?)", tableId, version);
    }

    private static List<Recorded> recorded(Handle handle, String condition, long tableId, long version) {
        return handle.select(
                        "SELECT " + COLUMNS
                                + ", changed_version, ended_version FROM table_segments WHERE table_id = ? AND "
                                + condition + " AND retired_revision IS NULL" + IN_ORDER,
                        tableId,
                        version)
                .map((row, context) -> readRecorded(row))
                .list();
    }

    /** A segment that is not retired, or is retired only because no kept version has any of its rows. */
    static Optional<Recorded> findUnlessRewritten(Handle handle, long id, long oldestVersion) {
        return handle.select(
                        "SELECT " + COLUMNS
                                + ", changed_version, ended_version FROM table_segments WHERE id = ? AND (retired_revision IS NULL OR ended_version <= ?)",
                        id,
                        oldestVersion)
                .map((row, context) -> readRecorded(row))
                .findOne();
    }

    /** Stores a segment's hidden rows as its deletion vector, and ends the segment if they are all. {@code now} is SQL. */
    static void setDeletionVector(Handle handle, String now, TableSegment segment, long changedVersion) {
        new SqlBatch(
                        handle,
                        "UPDATE table_segments SET deletion_vector = ?, deleted_count = ?, changed_version = ?, ended_version = ?, first_deleted_at = "
                                + (segment.rows() == 0 ? "NULL" : "coalesce(first_deleted_at, " + now + ")")
                                + " WHERE id = ?")
                .add(
                        DeletionVectors.encode(segment.hidden()),
                        segment.hidden().getLongCardinality(),
                        changedVersion,
                        segment.rows() == 0 ? Long.valueOf(changedVersion) : null,
                        segment.id())
                .execute();
    }

    static void insert(Handle handle, Table table, List<Recorded> added) {
        SqlBatch lines = new SqlBatch(
                handle,
                "INSERT INTO table_segments (" + COLUMNS
                        + ", table_id, table_name, changed_version, ended_version) VALUES (" + "?, ".repeat(15)
                        + "NULL, ?, ?, ?, ?)");
        for (Recorded recorded : added) {
            TableSegment segment = recorded.segment();
            Segment file = segment.file();
            RowLineage.Bounds lineage = segment.lineage();
            lines.add(
                    file.id(),
                    file.key(),
                    file.rows(),
                    file.bytes(),
                    file.checksum(),
                    ColumnRange.pack(file.ranges()),
                    segment.generation(),
                    segment.position().arrival(),
                    segment.position().row(),
                    segment.merges(),
                    lineage.minRowId(),
                    lineage.maxRowId(),
                    lineage.minVersion(),
                    lineage.maxVersion(),
                    lineage.runs(),
                    table.id(),
                    table.name().toString(),
                    recorded.changedVersion(),
                    recorded.endedVersion());
        }
        lines.execute();
    }

    /** Retires the ended segments that only versions below the oldest kept one could see. */
    static void retireEnded(Handle handle, TableVersion version) {
        handle.execute(
                "UPDATE table_segments SET retired_revision = ?, first_deleted_at = NULL"
                        + " WHERE table_id = ? AND ended_version <= ? AND retired_revision IS NULL",
                version.revision(),
                version.tableId(),
                version.oldest());
    }

    private static List<TableSegment> select(Handle handle, String condition, Object... arguments) {
        return handle.select("SELECT " + COLUMNS + " FROM table_segments WHERE " + condition, arguments)
                .map((row, context) -> read(row))
                .list();
    }

    private static Recorded readRecorded(ResultSet row) throws SQLException {
        return new Recorded(
                read(row),
                row.getLong("changed_version"),
                row.getObject("ended_version") == null ? null : row.getLong("ended_version"));
    }

    private static TableSegment read(ResultSet row) throws SQLException {
        return new TableSegment(
                new Segment(
                        row.getLong(1),
                        row.getString(2),
                        row.getLong(3),
                        row.getLong(4),
                        row.getLong(5),
                        ColumnRange.unpack(row.getBytes(6))),
                row.getLong(7),
                new SegmentPosition(row.getLong(8), row.getLong(9)),
                row.getInt(10),
                new RowLineage.Bounds(
                        row.getLong(11), row.getLong(12), row.getLong(13), row.getLong(14), row.getInt(15)),
                DeletionVectors.decode(row.getBytes(16)));
    }
}
