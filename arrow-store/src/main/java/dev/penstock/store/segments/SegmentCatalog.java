package dev.penstock.store.segments;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.Table;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The catalog's record of segments, and of which load each of their rows came from. */
public final class SegmentCatalog {
    private static final String COLUMNS = "id, path, row_count, byte_count, checksum, ranges";

    private final Catalog catalog;
    private final Warehouse warehouse;

    public SegmentCatalog(Catalog catalog, Warehouse warehouse) {
        this.catalog = catalog;
        this.warehouse = warehouse;
    }

    /** A table's segments, in the order that their rows arrived. */
    public List<Segment> live(Handle handle, Table table) {
        return live(handle, table.generation());
    }

    static List<Segment> live(Handle handle, long generation) {
        return handle.select(
                        "SELECT " + COLUMNS
                                + " FROM segments WHERE generation = ? AND retired_at IS NULL ORDER BY arrival, id",
                        generation)
                .map((row, context) -> segment(row))
                .list();
    }

    /**
     * The live segments that hold rows of any of the loads. The parts of a segment that an earlier rewrite split come
     * together, since only their ids keep them in order.
     */
    public List<WrittenSegment> holding(Table table, Set<Long> loadIds) {
        return catalog.read(handle -> {
            Set<Long> segmentIds = new TreeSet<>();
            for (List<Long> lookup : Catalog.inLookups(List.copyOf(loadIds))) {
                segmentIds.addAll(handle.createQuery("""
                                SELECT part.id FROM row_runs
                                JOIN segments holder ON holder.id = segment_id
                                JOIN segments part ON part.generation = holder.generation AND part.arrival = holder.arrival
                                WHERE load_id IN (<loads>) AND holder.generation = :generation
                                AND holder.retired_at IS NULL AND part.retired_at IS NULL""")
                        .bind("generation", table.generation())
                        .bindList("loads", lookup)
                        .mapTo(long.class)
                        .list());
            }
            return segmentIds.stream().map(id -> withRuns(handle, id)).toList();
        });
    }

    /** The number of live segments, by generation. */
    public static Map<Long, Long> countLive(Handle handle) {
        return handle.select("SELECT generation, count(*) FROM segments WHERE retired_at IS NULL GROUP BY generation")
                .map((row, context) -> Map.entry(row.getLong(1), row.getLong(2)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public void add(Handle handle, Table table, List<WrittenSegment> added) {
        add(handle, table.generation(), added);
    }

    static void add(Handle handle, long generation, List<WrittenSegment> added) {
        PreparedBatch segments = handle.prepareBatch(
                "INSERT INTO segments (" + COLUMNS + ", generation, arrival) VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
        PreparedBatch runs = handle.prepareBatch(
                "INSERT INTO row_runs (segment_id, first_row, row_count, load_id) VALUES (?, ?, ?, ?)");
        for (WrittenSegment written : added) {
            Segment segment = written.segment();
            segments.add(
                    segment.id(),
                    segment.key(),
                    segment.rows(),
                    segment.bytes(),
                    segment.checksum(),
                    ColumnRange.pack(segment.ranges()),
                    generation,
                    written.arrival());
            written.runs().forEach(run -> runs.add(segment.id(), run.firstRow(), run.rows(), run.loadId()));
        }
        segments.execute();
        runs.execute();
    }

    /** Takes a segment out of its table; false if something else already has. */
    public boolean retire(Handle handle, Segment segment) {
        String retire =
                "UPDATE segments SET retired_at = " + catalog.dialect().now() + " WHERE id = ? AND retired_at IS NULL";
        return handle.execute(retire, segment.id()) == 1;
    }

    /** Deletes segments that were retired longer ago than any query may run. */
    public void deleteRetired(Duration longestQuery) throws IOException {
        List<Segment> expired = catalog.read(handle -> handle.select(
                        "SELECT " + COLUMNS + " FROM segments WHERE retired_at <= "
                                + catalog.dialect().now() + " - ?",
                        longestQuery.toMillis())
                .map((row, context) -> segment(row))
                .list());
        for (Segment segment : expired) {
            warehouse.delete(segment.key());
            catalog.write(handle -> handle.execute("DELETE FROM row_runs WHERE segment_id = ?", segment.id())
                    + handle.execute("DELETE FROM segments WHERE id = ?", segment.id()));
        }
    }

    private static WrittenSegment withRuns(Handle handle, long id) {
        List<RowRun> runs = handle.select(
                        "SELECT load_id, first_row, row_count FROM row_runs WHERE segment_id = ? ORDER BY first_row",
                        id)
                .map((row, context) -> new RowRun(row.getLong(1), row.getLong(2), row.getLong(3)))
                .list();
        return handle.select("SELECT " + COLUMNS + ", arrival FROM segments WHERE id = ?", id)
                .map((row, context) -> new WrittenSegment(segment(row), row.getLong("arrival"), runs))
                .one();
    }

    private static Segment segment(ResultSet row) throws SQLException {
        return new Segment(
                row.getLong("id"),
                row.getString("path"),
                row.getLong("row_count"),
                row.getLong("byte_count"),
                row.getLong("checksum"),
                ColumnRange.unpack(row.getBytes("ranges")));
    }
}
