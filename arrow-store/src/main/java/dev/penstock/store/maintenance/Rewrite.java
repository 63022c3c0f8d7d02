package dev.penstock.store.maintenance;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.versions.DeletionVectors;
import dev.penstock.store.versions.RowLineage;
import dev.penstock.store.versions.SegmentCatalog;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableSegment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.roaringbitmap.RoaringBitmap;

/**
 * Writes the segments that are to take the place of some neighbouring ones, with their deletion vectors folded in. Removed
 * rows that a kept version still needs go into segments of their own.
 */
public record Rewrite(Catalog catalog, Warehouse warehouse, Lease lease, Table table) {
    /** A batch being read, one being filled, its encoded form, and a segment's dictionaries. */
    public static final long MEMORY_BYTES = 24 << 20;

    /** A segment, and the removals from it that are kept, by version. */
    private record Input(TableSegment segment, NavigableMap<Long, RoaringBitmap> removals) {
        RoaringBitmap removedRows() {
            return RoaringBitmap.or(removals.values().iterator());
        }
    }

    /**
     * Gives the change to commit, or nothing if one of the segments is no longer live.
     *
     * @throws CancellationException if it is stopped first
     */
    public Optional<TableChange> of(List<Long> segmentIds, BooleanSupplier stopped) throws IOException {
        List<Input> inputs = findLive(segmentIds);
        if (inputs.size() < segmentIds.size()) {
            return Optional.empty();
        }
        List<TableSegment> segments = inputs.stream().map(Input::segment).toList();
        // Folding a single segment does not count as a merge, or repeated deletes would stop it from ever being merged.
        int merges =
                segments.stream().mapToInt(TableSegment::merges).max().orElseThrow() + (segments.size() > 1 ? 1 : 0);
        try {
            List<WrittenSegment> live = copy(segments, stopped);
            return Optional.of(new TableChange(
                    table,
                    TableChange.Reason.COMPACTION,
                    live,
                    new TableChange.Removal.Compacted(segments, merges, copyPast(inputs, stopped))));
        } catch (IOException | StoreException failure) {
            // An input that was retired meanwhile may be deleted already, which is no damage.
            if (findLive(segmentIds).size() == segmentIds.size()) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    private List<Input> findLive(List<Long> segmentIds) {
        return catalog.read(handle -> segmentIds.stream()
                .flatMap(id -> SegmentCatalog.findLive(handle, id).stream())
                .map(segment -> new Input(
                        segment,
                        segment.hidden().isEmpty()
                                ? new TreeMap<>()
                                : DeletionVectors.removedAfter(handle, segment.id(), 0)))
                .toList());
    }

    private List<WrittenSegment> copy(List<TableSegment> segments, BooleanSupplier stopped) throws IOException {
        try (RowCopier copier = new RowCopier(warehouse, lease, table)) {
            for (TableSegment segment : segments) {
                if (stopped.getAsBoolean()) {
                    throw new CancellationException("The rewrite was stopped before it was done.");
                }
                copier.copy(segment, catalog.read(handle -> RowLineage.read(handle, segment)));
            }
            return copier.finish();
        }
    }

    private List<TableChange.PastRows> copyPast(List<Input> inputs, BooleanSupplier stopped) throws IOException {
        List<TableSegment> sources = new ArrayList<>();
        // Positions here count through all the copied rows, as if they made one segment.
        NavigableMap<Long, RoaringBitmap> removals = new TreeMap<>();
        long rowsBefore = 0;
        for (Input input : inputs) {
            RoaringBitmap copied = input.removedRows();
            long offset = rowsBefore;
            input.removals().forEach((version, positions) -> {
                RoaringBitmap moved = removals.computeIfAbsent(version, none -> new RoaringBitmap());
                positions.stream().forEach(position -> moved.add(Math.toIntExact(offset + copied.rank(position) - 1)));
            });
            rowsBefore += copied.getLongCardinality();
            if (!copied.isEmpty()) {
                sources.add(input.segment().showingOnly(copied));
            }
        }
        List<TableChange.PastRows> past = new ArrayList<>();
        long firstRow = 0;
        for (WrittenSegment written : copy(sources, stopped)) {
            past.add(new TableChange.PastRows(
                    written, slice(removals, firstRow, written.segment().rows())));
            firstRow += written.segment().rows();
        }
        return past;
    }

    /** The removals that fall within some rows, with positions counted from the first of those. */
    private static NavigableMap<Long, RoaringBitmap> slice(
            Map<Long, RoaringBitmap> removals, long firstRow, long rows) {
        NavigableMap<Long, RoaringBitmap> within = new TreeMap<>();
        removals.forEach((version, positions) -> {
            if (positions.intersects(firstRow, firstRow + rows)) {
                within.put(
                        version,
                        RoaringBitmap.addOffset(
                                RoaringBitmap.and(positions, RoaringBitmap.bitmapOfRange(firstRow, firstRow + rows)),
                                -firstRow));
            }
        });
        return within;
    }
}
