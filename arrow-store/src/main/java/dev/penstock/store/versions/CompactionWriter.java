package dev.penstock.store.versions;

import dev.penstock.store.catalog.ConflictException;
import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.versions.SegmentCatalog.Recorded;
import dev.penstock.store.versions.TableChange.Removal.Compacted;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jdbi.v3.core.Handle;
import org.roaringbitmap.RoaringBitmap;

/**
 * Puts a compaction's outputs in the place of its inputs, inside the caller's transaction. Rows that were removed while
 * they were being copied are marked as removed in the copies, so compaction gets done on a table that never rests.
 *
 * @param now the catalog's clock, as SQL
 * @param version the one that the compaction makes
 */
record CompactionWriter(Handle handle, String now, Table table, TableVersion version, Compacted compacted) {
    private static final String OVERTAKEN = "The segments were rewritten or truncated while they were copied.";

    /** A new segment, and the positions that each version has removed from it. */
    private record Output(TableSegment segment, NavigableMap<Long, RoaringBitmap> removals) {}

    void write(List<WrittenSegment> copies) {
        CopiedRemovals late = retireInputs();
        SegmentPosition first = compacted.inputs().get(0).position();
        SegmentPosition position = first;
        List<Output> outputs = new ArrayList<>();
        for (WrittenSegment copy : copies) {
            outputs.add(output(copy, position, compacted.merges(), late.takeFor(copy.segment())));
            position = position.after(copy.segment());
        }
        // Removed rows start a count of their own merges when they leave the live ones.
        int pastMerges = copies.isEmpty() ? compacted.merges() : 0;
        compacted.past().forEach(past -> outputs.add(output(past.written(), first, pastMerges, past.removals())));
        SegmentCatalog.insert(
                handle,
                table,
                outputs.stream()
                        .map(output -> new Recorded(
                                output.segment(), output.segment().lineage().maxVersion(), null))
                        .toList());
        outputs.stream().filter(output -> !output.removals().isEmpty()).forEach(this::markRemovedRows);
        SegmentCatalog.retireEnded(handle, version);
    }

    /** Returns what has been removed from the inputs since they were read. */
    private CopiedRemovals retireInputs() {
        SqlBatch ifUnchanged = new SqlBatch(
                handle,
                "UPDATE table_segments SET retired_revision = ?, first_deleted_at = NULL WHERE id = ? AND changed_version + 0 <= ? AND retired_revision IS NULL");
        compacted.inputs().forEach(input -> ifUnchanged.add(version.revision(), input.id(), compacted.readVersion()));
        int[] retired = ifUnchanged.execute();
        CopiedRemovals late = new CopiedRemovals();
        for (int index = 0; index < retired.length; index++) {
            TableSegment input = compacted.inputs().get(index);
            late.add(input.visible(), retired[index] == 1 ? Map.of() : retireChanged(input));
        }
        return late;
    }

    /** Retires an input that has lost rows since it was read, and returns those by the version that removed them. */
    private Map<Long, RoaringBitmap> retireChanged(TableSegment input) {
        Recorded current = SegmentCatalog.findUnlessRewritten(handle, input.id(), version.oldest())
                .filter(found -> found.endedVersion() == null || found.segment().rows() == 0)
                .orElseThrow(() -> new ConflictException(OVERTAKEN));
        handle.execute(
                "UPDATE table_segments SET retired_revision = coalesce(retired_revision, ?), first_deleted_at = NULL WHERE id = ?",
                version.revision(),
                input.id());
        Map<Long, RoaringBitmap> removals = DeletionVectors.removedAfter(handle, input.id(), compacted.readVersion());
        RoaringBitmap unrecorded = RoaringBitmap.and(current.segment().hidden(), input.visible());
        removals.values().forEach(unrecorded::andNot);
        if (!unrecorded.isEmpty()) {
            // No kept version has these rows, so it does not matter which of the earlier ones removed them.
            removals.put(Math.min(version.oldest(), current.changedVersion()), unrecorded);
        }
        return removals;
    }

    private Output output(
            WrittenSegment written, SegmentPosition position, int merges, NavigableMap<Long, RoaringBitmap> removals) {
        RowLineage.write(handle, written.segment().id(), written.lineage());
        return new Output(
                new TableSegment(
                        written.segment(),
                        table.generation(),
                        position,
                        merges,
                        RowLineage.Bounds.of(written.lineage()),
                        new RoaringBitmap()),
                removals);
    }

    private void markRemovedRows(Output output) {
        TableSegment segment = output.segment();
        SegmentCatalog.setDeletionVector(
                handle,
                now,
                segment.hiding(RoaringBitmap.or(output.removals().values().iterator())),
                Math.max(segment.lineage().maxVersion(), output.removals().lastKey()));
        DeletionVectors.recordRemovals(
                handle, table.id(), segment.id(), output.removals().tailMap(version.oldest(), false));
    }
}
