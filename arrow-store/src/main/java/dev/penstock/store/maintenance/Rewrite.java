package dev.penstock.store.maintenance;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.versions.CopiedRemovals;
import dev.penstock.store.versions.DeletionVectors;
import dev.penstock.store.versions.RowLineage;
import dev.penstock.store.versions.SegmentCatalog;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.TableVersion;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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

    /** The inputs as one version of the table has them. */
    private record Inputs(long version, List<Input> inputs) {}

    /**
     * Gives the change to commit, or nothing if one of the segments has been retired or truncated.
     *
     * @throws CancellationException if it is stopped first
     */
    public Optional<TableChange> of(List<Long> segmentIds, BooleanSupplier stopped) throws IOException {
        Inputs found = find(segmentIds);
        List<Input> inputs = found.inputs();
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
                    new TableChange.Removal.Compacted(segments, found.version(), merges, copyPast(inputs, stopped))));
        } catch (IOException | StoreException failure) {
            // An input that was retired meanwhile may be deleted already, which is no damage.
            if (find(segmentIds).inputs().size() == segmentIds.size()) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    private Inputs find(List<Long> segmentIds) {
        return catalog.read(handle -> new Inputs(
                TableVersion.of(handle, table.id()).current(),
                segmentIds.stream()
                        .flatMap(id -> SegmentCatalog.findRewritable(handle, id).stream())
                        .map(segment -> new Input(
                                segment,
                                segment.hidden().isEmpty()
                                        ? new TreeMap<>()
                                        : DeletionVectors.removedAfter(handle, segment.id(), 0)))
                        .toList()));
    }

    private List<WrittenSegment> copy(List<TableSegment> segments, BooleanSupplier stopped) throws IOException {
        try (RowCopier copier = new RowCopier(warehouse, lease, table)) {
            for (TableSegment segment : segments) {
                if (stopped.getAsBoolean()) {
                    throw new CancellationException("The rewrite was stopped before it was done.");
                }
                if (segment.rows() > 0) {
                    copier.copy(segment, catalog.read(handle -> RowLineage.read(handle, segment)));
                }
            }
            return copier.finish();
        }
    }

    private List<TableChange.PastRows> copyPast(List<Input> inputs, BooleanSupplier stopped) throws IOException {
        List<TableSegment> sources = new ArrayList<>();
        CopiedRemovals removals = new CopiedRemovals();
        for (Input input : inputs) {
            RoaringBitmap copied = input.removedRows();
            removals.add(copied, input.removals());
            sources.add(input.segment().showingOnly(copied));
        }
        List<TableChange.PastRows> past = new ArrayList<>();
        for (WrittenSegment written : copy(sources, stopped)) {
            past.add(new TableChange.PastRows(written, removals.takeFor(written.segment())));
        }
        return past;
    }
}
