package dev.penstock.store.versions;

import dev.penstock.store.segments.Segment;

/**
 * Where a segment stands among those of its table. A compaction's outputs start at the position of its first input and
 * have no more rows than the inputs had, so they fit between the same neighbours.
 *
 * @param arrival the id of the load, or of the segment, that the first row came in
 * @param row orders the segments that share an arrival: the next one is at least this one's rows further on
 */
public record SegmentPosition(long arrival, long row) {
    SegmentPosition after(Segment segment) {
        return new SegmentPosition(arrival, row + segment.rows());
    }
}
