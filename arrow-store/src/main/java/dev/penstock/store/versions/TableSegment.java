package dev.penstock.store.versions;

import dev.penstock.store.segments.Segment;
import org.roaringbitmap.RoaringBitmap;

/**
 * A segment as one version of its table sees it.
 *
 * @param merges the most times that compaction has copied any of its rows
 * @param hidden the positions of the rows that do not count, because they are removed or not yet added. Callers must not
 *     change it
 */
public record TableSegment(
        Segment file,
        long generation,
        SegmentPosition position,
        int merges,
        RowLineage.Bounds lineage,
        RoaringBitmap hidden) {
    public long id() {
        return file.id();
    }

    /** The number of rows that are not hidden. */
    public long rows() {
        return file.rows() - hidden.getLongCardinality();
    }

    /** The positions of the rows that are not hidden. */
    public RoaringBitmap visible() {
        return RoaringBitmap.flip(hidden, 0L, file.rows());
    }

    /** The same segment with all but these rows hidden. */
    public TableSegment showingOnly(RoaringBitmap positions) {
        return hiding(RoaringBitmap.flip(positions, 0L, file.rows()));
    }

    public TableSegment hiding(RoaringBitmap positions) {
        return new TableSegment(file, generation, position, merges, lineage, positions);
    }
}
