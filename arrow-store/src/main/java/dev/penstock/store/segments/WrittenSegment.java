package dev.penstock.store.segments;

import java.util.List;

/**
 * A finished segment that is not yet committed.
 *
 * @param arrival orders a table's segments
 * @param runs which load each row came from; empty for rows that come from no file, and for rows that have ids already
 * @param lineage the ids that the rows already have; empty for new rows, which get theirs at the commit
 */
public record WrittenSegment(Segment segment, long arrival, List<RowRun> runs, List<LineageRun> lineage) {
    public WrittenSegment withArrival(long newArrival) {
        return new WrittenSegment(segment, newArrival, runs, lineage);
    }
}
