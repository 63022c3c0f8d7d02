package dev.penstock.store.segments;

import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * All that the catalog knows of a segment.
 *
 * @param merges the most times that compaction has copied any of its rows
 */
record PlacedSegment(Segment segment, List<RowRun> runs, SegmentPosition place, int merges) {
    /** The rows that came from any of the loads. */
    BitSet rowsOf(Set<Long> loadIds) {
        BitSet rows = new BitSet();
        runs.stream()
                .filter(run -> loadIds.contains(run.loadId()))
                .forEach(run -> rows.set((int) run.firstRow(), (int) run.endRow()));
        return rows;
    }
}
