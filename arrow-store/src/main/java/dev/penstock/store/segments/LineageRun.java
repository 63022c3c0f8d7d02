package dev.penstock.store.segments;

/**
 * Consecutive rows of a segment that have consecutive row ids and were added by one table version.
 *
 * @param firstRow the position of the first row in its segment, or in its batch while it is being written
 * @param version {@link #OF_COMMIT} for rows that an update is writing
 */
public record LineageRun(int firstRow, int rows, long firstRowId, long version) {
    /** Stands for the version that the rows' commit will be given. */
    public static final long OF_COMMIT = 0;

    /**
     * An open transaction numbers the new rows of each table from here. Their real ids, which keep that order, are known
     * only at the commit.
     */
    public static final long FIRST_PROVISIONAL_ID = 1L << 62;

    public int endRow() {
        return firstRow + rows;
    }

    public long endRowId() {
        return firstRowId + rows;
    }

    public long rowIdAt(int row) {
        return firstRowId + row - firstRow;
    }
}
