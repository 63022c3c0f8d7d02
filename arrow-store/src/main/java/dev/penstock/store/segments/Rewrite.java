package dev.penstock.store.segments;

import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.EmptyHandling;

/**
 * A copy-on-write change to a table, as compaction, REPLACE and DELETE make it. Each step writes its outputs at once;
 * they take the place of its inputs when the rewrite is {@linkplain #apply applied}. For one thread at a time.
 */
public final class Rewrite {
    /** A batch being read, one being filled, its encoded form, and a segment's dictionaries. */
    public static final long MEMORY_BYTES = 24 << 20;

    private record Step(List<Long> inputIds, List<PlacedSegment> outputs) {}

    private final SegmentCatalog segments;
    private final Warehouse warehouse;
    private final Lease lease;
    private final Table table;
    private final List<Step> steps = new ArrayList<>();
    private boolean overtaken;

    Rewrite(SegmentCatalog segments, Warehouse warehouse, Lease lease, Table table) {
        this.segments = segments;
        this.warehouse = warehouse;
        this.lease = lease;
        this.table = table;
    }

    public Lease lease() {
        return lease;
    }

    public Table table() {
        return table;
    }

    /**
     * Joins segments that are neighbours, given in their order.
     *
     * @throws CancellationException if it is stopped first
     */
    public void merge(List<Long> segmentIds, BooleanSupplier stopped) throws IOException {
        List<PlacedSegment> inputs = inputs(segmentIds);
        if (!inputs.isEmpty()) {
            int merges = inputs.stream().mapToInt(PlacedSegment::merges).max().orElseThrow() + 1;
            copy(inputs, new BitSet(), merges, stopped);
        }
    }

    public void removeRows(long segmentId, BitSet rows) throws IOException {
        for (PlacedSegment input : inputs(List.of(segmentId))) {
            remove(input, rows);
        }
    }

    public void removeLoads(Set<Long> loadIds) throws IOException {
        for (long segmentId : segments.holding(table, loadIds)) {
            for (PlacedSegment input : inputs(List.of(segmentId))) {
                remove(input, input.rowsOf(loadIds));
            }
        }
    }

    public List<Segment> outputs() {
        return steps.stream()
                .flatMap(step -> step.outputs().stream())
                .map(PlacedSegment::segment)
                .toList();
    }

    /** False if an input is no longer live, in which case the transaction must not commit. */
    public boolean apply(Handle handle) {
        if (overtaken || !steps.stream().allMatch(step -> segments.retire(handle, step.inputIds()))) {
            return false;
        }
        steps.forEach(step -> SegmentCatalog.insert(handle, table, step.outputs()));
        return true;
    }

    /** Once it is applied, adds the rows that it left out to those that DELETE has removed of each load. */
    public void countAsDeleted(Handle handle) {
        for (Step step : steps) {
            handle.createUpdate("""
                            INSERT INTO deleted_rows (load_id, row_count)
                            SELECT load_id, sum(signed) FROM (
                                SELECT load_id, row_count AS signed FROM row_runs WHERE segment_id IN (<inputs>)
                                UNION ALL
                                SELECT load_id, -row_count FROM row_runs WHERE segment_id IN (<outputs>)) runs
                            GROUP BY load_id HAVING sum(signed) > 0
                            ON CONFLICT (load_id) DO UPDATE SET row_count = deleted_rows.row_count + excluded.row_count""")
                    .bindList("inputs", step.inputIds())
                    .bindList(
                            EmptyHandling.NULL_KEYWORD,
                            "outputs",
                            step.outputs().stream()
                                    .map(output -> output.segment().id())
                                    .toList())
                    .execute();
        }
    }

    /** Deletes the outputs of a rewrite that is known not to have been applied. */
    public void discard() throws IOException {
        for (Segment output : outputs()) {
            warehouse.delete(output.key());
        }
    }

    /** Nothing, once any input has turned out to be retired: more copying would be wasted. */
    private List<PlacedSegment> inputs(List<Long> segmentIds) {
        List<PlacedSegment> live = overtaken ? List.of() : segments.findLive(segmentIds);
        overtaken = live.size() < segmentIds.size();
        return overtaken ? List.of() : live;
    }

    /** A segment that keeps no row is not even read. */
    private void remove(PlacedSegment input, BitSet rows) throws IOException {
        if (rows.cardinality() == input.segment().rows()) {
            steps.add(new Step(List.of(input.segment().id()), List.of()));
        } else {
            copy(List.of(input), rows, input.merges(), () -> false);
        }
    }

    private void copy(List<PlacedSegment> inputs, BitSet leftOut, int merges, BooleanSupplier stopped)
            throws IOException {
        List<Long> inputIds = inputs.stream().map(input -> input.segment().id()).toList();
        try (RowCopier copier = new RowCopier(warehouse, lease, table)) {
            for (PlacedSegment input : inputs) {
                if (stopped.getAsBoolean()) {
                    throw new CancellationException("The rewrite was stopped before it was done.");
                }
                copier.copy(input, leftOut);
            }
            List<PlacedSegment> outputs = new ArrayList<>();
            SegmentPosition place = inputs.get(0).place();
            for (WrittenSegment written : copier.finish()) {
                outputs.add(new PlacedSegment(written.segment(), written.runs(), place, merges));
                place = place.after(written.segment());
            }
            steps.add(new Step(inputIds, outputs));
        } catch (IOException | StoreException failure) {
            // An input that was retired meanwhile may also have been vacuumed, which is no damage.
            if (!inputs(inputIds).isEmpty()) {
                throw failure;
            }
        }
    }
}
