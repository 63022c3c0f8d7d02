package dev.penstock.store.segments;

/**
 * Where a segment stands among those of its table. A rewrite starts at the place of its first input and has no more
 * rows than its inputs had, so its outputs fit between the same neighbours.
 *
 * @param arrival the id of the load, or of the segment, that the first row came in
 * @param row orders the segments that share an arrival: the next one is at least this one's rows further on
 */
record SegmentPosition(long arrival, long row) {
    SegmentPosition after(Segment segment) {
        return new SegmentPosition(arrival, row + segment.rows());
    }
}
