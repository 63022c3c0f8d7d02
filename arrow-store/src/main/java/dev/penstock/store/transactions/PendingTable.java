package dev.penstock.store.transactions;

import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.files.FileOutcome;
import dev.penstock.store.files.LoadCommit;
import dev.penstock.store.history.LoadedFile;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.segments.LineageRun;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.versions.FileRun;
import dev.penstock.store.versions.LoadRanges;
import dev.penstock.store.versions.RowLineage;
import dev.penstock.store.versions.SegmentPosition;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableSegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** What an open transaction has done to one table: the changes to commit, and the rows as they leave them. */
final class PendingTable {
    /** The definition when the transaction first changed the table. */
    final Table original;

    final List<TableChange> changes = new ArrayList<>();
    /** The exclusive lease by which the transaction holds the table's turn. */
    @Nullable
    Lease turn;

    private final List<TableSegment> added = new ArrayList<>();
    private final Map<Long, RoaringBitmap> removedBySegment = new HashMap<>();
    private final Map<Long, List<LineageRun>> lineageBySegment = new HashMap<>();
    private final List<LoadRanges.Range> loadRanges = new ArrayList<>();
    private final Map<Long, String> locationsByLoad = new HashMap<>();
    private final Map<String, LoadedFile> loadedByLocation = new HashMap<>();
    private long generation;
    private long nextRowId = LineageRun.FIRST_PROVISIONAL_ID;

    PendingTable(Table original) {
        this.original = original;
        this.generation = original.generation();
    }

    long generation() {
        return generation;
    }

    boolean isTruncated() {
        return generation != original.generation();
    }

    void add(TableChange change) {
        changes.add(change);
        if (change.removed() instanceof TableChange.Removal.Positions positions) {
            positions.bySegment().forEach(this::hide);
        } else if (change.removed() instanceof TableChange.Removal.All) {
            generation = change.table().generation();
            added.clear();
            locationsByLoad.clear();
            loadedByLocation.clear();
        }
        change.added().forEach(this::addSegment);
    }

    /**
     * The definition that the table must have at the commit. That is the present one if it has only gained columns, as a COPY
     * of this very transaction may make it do. But a row that was rewritten without those columns would lose their values.
     */
    Table fitting(Definitions present) {
        return present.find(Table.class, original.name())
                .filter(table -> table.id() == original.id() && table.generation() == original.generation())
                .filter(table -> changes.stream()
                        .allMatch(change -> change.reason() == TableChange.Reason.UPDATE
                                ? table.columns().equals(change.table().columns())
                                : table.columns().containsAll(change.table().columns())))
                .orElse(original);
    }

    /** Hides rows from the transaction's later statements. */
    void hide(long segmentId, RoaringBitmap positions) {
        removedBySegment.merge(segmentId, positions, (earlier, later) -> RoaringBitmap.or(earlier, later));
    }

    boolean hasRemovedAnyOf(LoadRanges.LoadedRows rows) {
        RoaringBitmap removed = removedBySegment.get(rows.segment().id());
        return removed != null && removed.intersects(rows.firstRow(), rows.endRow());
    }

    void noteLoad(FileOutcome.Loaded file, Table table) {
        locationsByLoad.put(file.load().id(), file.location());
        loadedByLocation.put(file.location(), file.recordIn(table));
    }

    /** Makes a forced load of a file follow the transaction's own earlier one, which its commit would take for a rival's. */
    LoadCommit afterEarlierLoads(LoadCommit commit) {
        List<FileOutcome> files = commit.files().stream()
                .map(file -> file instanceof FileOutcome.Loaded again && loadedByLocation.containsKey(file.location())
                        ? new FileOutcome.Loaded(
                                again.load(),
                                loadedByLocation.get(file.location()),
                                again.replaces(),
                                again.progress(),
                                again.forced())
                        : file)
                .toList();
        return new LoadCommit(
                commit.lease(), commit.table(), commit.segments(), files, commit.claim(), commit.queryId());
    }

    /** The files that the transaction has loaded since it last emptied the table. */
    Set<String> loadedLocations() {
        return Set.copyOf(loadedByLocation.keySet());
    }

    /** The committed segments followed by the transaction's own, without the rows that it has removed. */
    List<TableSegment> visible(List<TableSegment> committed) {
        return Stream.concat(committed.stream(), added.stream())
                .map(segment -> Optional.ofNullable(removedBySegment.get(segment.id()))
                        .map(removed -> segment.hiding(RoaringBitmap.or(segment.hidden(), removed)))
                        .orElse(segment))
                .filter(segment -> segment.rows() > 0)
                .toList();
    }

    /** Empty unless the transaction wrote the segment. */
    Optional<List<LineageRun>> lineage(TableSegment segment) {
        return Optional.ofNullable(lineageBySegment.get(segment.id()));
    }

    List<FileRun> files(Handle handle, TableSegment segment, List<LineageRun> lineage) {
        return LoadRanges.files(handle, segment, lineage, loadRanges, locationsByLoad);
    }

    /** Numbers new rows in the order in which the commit will. */
    private void addSegment(WrittenSegment written) {
        List<LineageRun> lineage = written.lineage();
        if (lineage.isEmpty()) {
            LineageRun all =
                    new LineageRun(0, Math.toIntExact(written.segment().rows()), nextRowId, LineageRun.OF_COMMIT);
            written.runs()
                    .forEach(run -> loadRanges.add(new LoadRanges.Range(
                            all.firstRowId() + run.firstRow(), run.rows(), run.loadId(), all.version())));
            nextRowId = all.endRowId();
            lineage = List.of(all);
        }
        lineageBySegment.put(written.segment().id(), lineage);
        added.add(new TableSegment(
                written.segment(),
                generation,
                new SegmentPosition(written.arrival(), 0),
                0,
                RowLineage.Bounds.of(lineage),
                new RoaringBitmap()));
    }
}
