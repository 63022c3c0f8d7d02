package dev.penstock.store.segments;

import dev.penstock.store.catalog.Batch;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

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
                                + " FROM segments WHERE generation = ? AND retired_at IS NULL ORDER BY arrival, arrival_row",
                        generation)
                .map((row, context) -> segment(row))
                .list();
    }

    public boolean isLive(Segment segment) {
        return catalog.read(
                handle -> handle.select("SELECT 1 FROM segments WHERE id = ? AND retired_at IS NULL", segment.id())
                        .mapTo(int.class)
                        .findOne()
                        .isPresent());
    }

    /** The files that a segment's rows came from, in the order of the rows. */
    public List<FileRun> files(Segment segment) {
        List<FileRun> files = catalog.read(handle -> handle.select("""
                        SELECT location, first_row + row_count FROM row_runs LEFT JOIN loads ON loads.id = load_id
                        WHERE segment_id = ? ORDER BY first_row""", segment.id())
                .map((row, context) -> new FileRun(row.getString(1), row.getLong(2)))
                .list());
        if (files.isEmpty()) {
            throw new StoreException("The catalog has no record of segment " + warehouse.locate(segment) + ".");
        }
        return files;
    }

    /** How many of a load's rows DELETE has removed. */
    public long deletedRows(long loadId) {
        return catalog.read(handle -> handle.select("SELECT row_count FROM deleted_rows WHERE load_id = ?", loadId)
                .mapTo(long.class)
                .findOne()
                .orElse(0L));
    }

    /** The number of live segments, by generation. */
    public static Map<Long, Long> countLive(Handle handle) {
        return handle.select("SELECT generation, count(*) FROM segments WHERE retired_at IS NULL GROUP BY generation")
                .map((row, context) -> Map.entry(row.getLong(1), row.getLong(2)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Starts a change to the table's segments, whose outputs are written under the lease. */
    public Rewrite rewrite(Lease lease, Table table) {
        return new Rewrite(this, warehouse, lease, table);
    }

    /** Adds segments of new rows. Those that share an arrival come in the order of their rows. */
    public static void add(Handle handle, Table table, List<WrittenSegment> added) {
        Map<Long, SegmentPosition> nextPlaces = new HashMap<>();
        List<PlacedSegment> placed = new ArrayList<>();
        for (WrittenSegment written : added) {
            SegmentPosition place =
                    nextPlaces.getOrDefault(written.arrival(), new SegmentPosition(written.arrival(), 0));
            placed.add(new PlacedSegment(written.segment(), written.runs(), place, 0));
            nextPlaces.put(written.arrival(), place.after(written.segment()));
        }
        insert(handle, table, placed);
    }

    static void insert(Handle handle, Table table, List<PlacedSegment> added) {
        Batch segments = new Batch(
                handle,
                "INSERT INTO segments (" + COLUMNS
                        + ", table_name, generation, arrival, arrival_row, run_count, merges) VALUES ("
                        + "?, ".repeat(11)
                        + "?)");
        Batch runs = new Batch(
                handle, "INSERT INTO row_runs (segment_id, first_row, row_count, load_id) VALUES (?, ?, ?, ?)");
        for (PlacedSegment placed : added) {
            Segment segment = placed.segment();
            segments.add(
                    segment.id(),
                    segment.key(),
                    segment.rows(),
                    segment.bytes(),
                    segment.checksum(),
                    ColumnRange.pack(segment.ranges()),
                    table.name().toString(),
                    table.generation(),
                    placed.place().arrival(),
                    placed.place().row(),
                    placed.runs().size(),
                    placed.merges());
            placed.runs().forEach(run -> runs.add(segment.id(), run.firstRow(), run.rows(), run.loadId()));
        }
        segments.execute();
        runs.execute();
    }

    /** Takes segments out of their table; false if something else already has taken any. */
    boolean retire(Handle handle, List<Long> ids) {
        String retire = "UPDATE segments SET retired_at = " + catalog.dialect().now()
                + " WHERE id IN (<ids>) AND retired_at IS NULL";
        return handle.createUpdate(retire).bindList("ids", ids).execute() == ids.size();
    }

    /** The ids of the table's live segments that hold rows of any of the loads. */
    Set<Long> holding(Table table, Set<Long> loadIds) {
        return loadIds.isEmpty()
                ? Set.of()
                : catalog.read(handle -> {
                    Set<Long> segmentIds = new TreeSet<>();
                    // The addition keeps SQLite from going through all the table's segments in place of the loads'.

                    new Lookup(handle, """
                            SELECT id FROM row_runs JOIN segments ON id = segment_id
                            WHERE generation + 0 = ? AND retired_at IS NULL AND load_id IN (<keys>)""", table.generation())
                            .select(List.copyOf(loadIds), row -> segmentIds.add(row.getLong(1)));
                    return segmentIds;
                });
    }

    /** Those of the segments that are live, in the order given. */
    List<PlacedSegment> findLive(List<Long> ids) {
        return catalog.read(handle ->
                ids.stream().flatMap(id -> findLive(handle, id).stream()).toList());
    }

    /** How many rows of each load the segments hold. A segment that has been removed holds none. */
    static Map<Long, Long> rowsByLoad(Handle handle, List<Segment> segments) {
        return segments.stream()
                .flatMap(segment -> runs(handle, segment.id()).stream())
                .collect(Collectors.toMap(RowRun::loadId, RowRun::rows, Long::sum));
    }

    private static Optional<PlacedSegment> findLive(Handle handle, long id) {
        List<RowRun> runs = runs(handle, id);
        return handle.select(
                        "SELECT " + COLUMNS
                                + ", arrival, arrival_row, merges FROM segments WHERE id = ? AND retired_at IS NULL",
                        id)
                .map((row, context) -> new PlacedSegment(
                        segment(row),
                        runs,
                        new SegmentPosition(row.getLong("arrival"), row.getLong("arrival_row")),
                        row.getInt("merges")))
                .findOne();
    }

    private static List<RowRun> runs(Handle handle, long segmentId) {
        return handle.select(
                        "SELECT load_id, first_row, row_count FROM row_runs WHERE segment_id = ? ORDER BY first_row",
                        segmentId)
                .map((row, context) -> new RowRun(row.getLong(1), row.getLong(2), row.getLong(3)))
                .list();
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
