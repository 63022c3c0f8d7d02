package dev.penstock.store.segments;

/** Consecutive rows of a segment that came from one load. */
public record RowRun(long loadId, long firstRow, long rows) {
    public long endRow() {
        return firstRow + rows;
    }
}
