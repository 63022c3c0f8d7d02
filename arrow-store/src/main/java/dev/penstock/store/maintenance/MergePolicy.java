package dev.penstock.store.maintenance;

import dev.penstock.store.leases.Lease;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;

/**
 * Chooses which neighbouring segments to merge. A merge is worth its cost if the result has ten times the rows of its
 * largest input, or is too large to be merged again. So a row is copied once each time its segment grows tenfold. Small
 * segments that are followed by a large one cannot grow further, so they are merged whatever their sizes.
 */
final class MergePolicy {
    private static final int GROWTH = 10;
    private static final double FINAL_SHARE = 0.5;
    static final int MAX_INPUTS = 1000;

    private MergePolicy() {}

    /**
     * @param segments neighbours, in their order
     * @param openLeases the table's. What they commit will stand among these segments, so no merge spans one
     */
    static List<List<SegmentSize>> choose(List<SegmentSize> segments, NavigableSet<Long> openLeases) {
        List<List<SegmentSize>> merges = new ArrayList<>();
        for (int first = 0; first < segments.size(); ) {
            int end = endOfLongestMerge(segments, first, openLeases);
            if (end > first) {
                merges.add(segments.subList(first, end));
            }
            first = Math.max(end, first + 1);
        }
        return merges;
    }

    private static int endOfLongestMerge(List<SegmentSize> segments, int first, NavigableSet<Long> openLeases) {
        Long barrier = openLeases.higher(Lease.idOf(segments.get(first).arrival()));
        int end = first;
        long rows = 0;
        long maxRows = 0;
        double share = 0;
        for (int next = first; next < Math.min(segments.size(), first + MAX_INPUTS); next++) {
            SegmentSize segment = segments.get(next);
            share += segment.share();
            if (barrier != null && Lease.idOf(segment.arrival()) > barrier) {
                break;
            }
            if (!segment.isMergeable()) {
                return next - first > 1 ? next : first;
            }
            if (share > 1) {
                break;
            }
            rows += segment.rows();
            maxRows = Math.max(maxRows, segment.rows());
            if (rows >= GROWTH * maxRows || share >= FINAL_SHARE) {
                end = next + 1;
            }
        }
        return end;
    }
}
