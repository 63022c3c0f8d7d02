package dev.penstock.store.versions;

import dev.penstock.store.catalog.ConflictException;
import dev.penstock.store.catalog.Dialect;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.segments.LineageRun;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.versions.SegmentCatalog.Recorded;
import dev.penstock.store.versions.TableChange.Reason;
import dev.penstock.store.versions.TableChange.Removal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Writes one {@link TableChange} into the catalog as the next version of its table, inside the caller's transaction. */
public final class VersionWriter {
    private static final String ROWS_MOVED =
            "Other writers kept changing the same rows. Pause the pipes that replace or reload files, and try again.";

    private final Handle handle;
    private final String now;
    private final TableChange change;
    private final Table table;
    private final TableVersion version;

    /** The id of the first row that the transaction adds to the table. */
    private final long firstNewRowId;

    private long nextRowId;
    private long rows;
    private boolean hasInsertedRows;

    private VersionWriter(Handle handle, Dialect dialect, TableChange change, Map<Long, Long> firstNewRowIds) {
        this.handle = handle;
        this.now = dialect.now();
        this.change = change;
        this.table = change.table();
        this.version = TableVersion.advance(handle, table.id(), 1);
        this.firstNewRowId = firstNewRowIds.computeIfAbsent(table.id(), first -> version.nextRowId());
        this.nextRowId = version.nextRowId();
        this.rows = version.rows();
        this.hasInsertedRows = version.hasInsertedRows();
    }

    /**
     * Writes a transaction's changes in order. Throws a {@link ConflictException} if the rows to be removed are no longer
     * as a change found them.
     */
    public static void write(Handle handle, Dialect dialect, List<TableChange> changes, @Nullable String queryId) {
        Map<Long, Long> firstNewRowIds = new HashMap<>();
        Map<Long, Long> firstVersions = new HashMap<>();
        List<TableChange> effective =
                changes.stream().filter(change -> !change.isEmpty()).toList();
        for (TableChange change : effective) {
            VersionWriter writer = new VersionWriter(handle, dialect, change, firstNewRowIds);
            writer.write(queryId);
            firstVersions.putIfAbsent(change.table().id(), writer.version.current());
        }
        if (effective.size() > 1) {
            // All get one time, so that time travel sees the whole transaction or none of it.
            long time =
                    handle.select("SELECT " + dialect.now()).mapTo(long.class).one();
            firstVersions.forEach((tableId, first) -> handle.execute(
                    "UPDATE table_changes SET committed_at = ? WHERE table_id = ? AND version >= ?",
                    time,
                    tableId,
                    first));
        }
    }

    private void write(@Nullable String queryId) {
        if (change.removed() instanceof Removal.Compacted compacted) {
            new CompactionWriter(handle, now, table, version, compacted).write(change.added());
        } else {
            remove();
            add();
            handle.execute(
                    "UPDATE table_versions SET rows_changed_version = version, rewritten_version = ?, next_row_id = ?, row_count = ?, has_inserted_rows = ? WHERE table_id = ?",
                    change.reason() == Reason.UPDATE || change.reason() == Reason.DELETE
                            ? version.current()
                            : version.rewritten(),
                    nextRowId,
                    rows,
                    hasInsertedRows ? 1 : 0,
                    table.id());
        }
        if (version.keepsPast()) {
            handle.execute(
                    "INSERT INTO table_changes (table_id, version, reason, committed_at, query_id, first_row_id) VALUES (?, ?, ?, "
                            + now + ", nullif(?, ''), ?)",
                    table.id(),
                    version.current(),
                    change.reason().name(),
                    Objects.toString(queryId, ""),
                    version.nextRowId());
        }
    }

    private void remove() {
        if (change.removed() instanceof Removal.Positions positions) {
            positions.bySegment().forEach(this::removePositions);
        } else if (change.removed() instanceof Removal.Loads loads) {
            removeLoads(loads);
        } else if (change.removed() instanceof Removal.All all) {
            removeAll(all);
        }
        // An update puts its rows back, but anything else that empties the table leaves no inserted row.
        hasInsertedRows &= rows > 0 || change.reason() == Reason.UPDATE;
        if (rows < version.rows()) {
            SegmentCatalog.retireEnded(handle, version);
        }
    }

    private void removePositions(long segmentId, RoaringBitmap positions) {
        TableSegment segment = SegmentCatalog.findLive(handle, segmentId)
                .filter(live -> !RoaringBitmap.intersects(live.hidden(), positions))
                .orElseThrow(() -> new ConflictException(ROWS_MOVED));
        if (change.reason() == Reason.DELETE) {
            DeletedRowCounts.addDeleted(handle, segment, positions);
        }
        hide(segment, positions);
    }

    private void removeLoads(Removal.Loads loads) {
        List<LoadRanges.LoadedRows> found = new ArrayList<>(LoadRanges.find(handle, table, loads.whole()));
        for (long loadId : loads.lastRowOnly()) {
            found.add(LoadRanges.findLastRow(handle, table, loadId)
                    .filter(row -> !row.updated())
                    .orElseThrow(() -> new ConflictException(ROWS_MOVED)));
            DeletedRowCounts.addSuperseded(handle, loadId);
        }
        for (List<LoadRanges.LoadedRows> ofSegment : found.stream()
                .collect(Collectors.groupingBy(run -> run.segment().id()))
                .values()) {
            TableSegment segment = ofSegment.get(0).segment();
            RoaringBitmap positions = new RoaringBitmap();
            ofSegment.forEach(run -> positions.add((long) run.firstRow(), (long) run.endRow()));
            hide(segment, RoaringBitmap.andNot(positions, segment.hidden()));
        }
    }

    private void removeAll(Removal.All all) {
        if (all.unchangedSince() != null) {
            version.requireUnchangedSince(all.unchangedSince(), table);
        }
        handle.execute(
                "UPDATE table_segments SET ended_version = ?, changed_version = ? WHERE table_id = ? AND "
                        + SegmentCatalog.LIVE,
                version.current(),
                version.current(),
                table.id());
        rows = 0;
    }

    /** Adds visible rows to a segment's deletion vector, and ends the segment if they were its last. */
    private void hide(TableSegment segment, RoaringBitmap positions) {
        if (positions.isEmpty()) {
            return;
        }
        SegmentCatalog.setDeletionVector(
                handle, now, segment.hiding(RoaringBitmap.or(segment.hidden(), positions)), version.current());
        if (version.keepsPast()) {
            DeletionVectors.recordRemovals(handle, table.id(), segment.id(), Map.of(version.current(), positions));
        }
        rows -= positions.getLongCardinality();
    }

    /** Segments that share an arrival come in the order of their rows. */
    private void add() {
        Map<Long, SegmentPosition> nextPositions = new HashMap<>();
        List<Recorded> segments = new ArrayList<>();
        List<LoadRanges.Range> ranges = new ArrayList<>();
        for (WrittenSegment written : change.added()) {
            Segment file = written.segment();
            SegmentPosition position =
                    nextPositions.getOrDefault(written.arrival(), new SegmentPosition(written.arrival(), 0));
            nextPositions.put(written.arrival(), position.after(file));
            segments.add(record(
                    file,
                    position,
                    written.lineage().isEmpty() ? numberNewRows(written, ranges) : datedNow(written.lineage())));
            rows += file.rows();
        }
        SegmentCatalog.insert(handle, table, segments);
        LoadRanges.insert(handle, table, ranges);
    }

    private List<LineageRun> numberNewRows(WrittenSegment written, List<LoadRanges.Range> ranges) {
        LineageRun all = new LineageRun(0, Math.toIntExact(written.segment().rows()), nextRowId, version.current());
        written.runs()
                .forEach(run -> ranges.add(new LoadRanges.Range(
                        all.firstRowId() + run.firstRow(), run.rows(), run.loadId(), version.current())));
        hasInsertedRows |= written.runs().isEmpty();
        nextRowId = all.endRowId();
        return List.of(all);
    }

    private List<LineageRun> datedNow(List<LineageRun> updated) {
        return updated.stream()
                .map(run -> new LineageRun(run.firstRow(), run.rows(), realId(run.firstRowId()), version.current()))
                .toList();
    }

    private long realId(long rowId) {
        return rowId < LineageRun.FIRST_PROVISIONAL_ID
                ? rowId
                : rowId - LineageRun.FIRST_PROVISIONAL_ID + firstNewRowId;
    }

    /** Stores a new segment's lineage, and gives the line to insert for it. */
    private Recorded record(Segment file, SegmentPosition position, List<LineageRun> lineage) {
        RowLineage.Bounds bounds = RowLineage.Bounds.of(lineage);
        RowLineage.write(handle, file.id(), lineage);
        return new Recorded(
                new TableSegment(file, table.generation(), position, 0, bounds, new RoaringBitmap()),
                bounds.maxVersion(),
                null);
    }
}
