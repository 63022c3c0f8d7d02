package dev.penstock.store.segments;

import java.util.List;

/**
 * A segment with the origin of each of its rows.
 *
 * @param arrival orders a table's segments
 */
public record WrittenSegment(Segment segment, long arrival, List<RowRun> runs) {}
