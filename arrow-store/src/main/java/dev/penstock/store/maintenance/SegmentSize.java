package dev.penstock.store.maintenance;

import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * What compaction needs to know of a segment.
 *
 * @param runs the runs in its lineage, which is read and written whole
 */
record SegmentSize(long id, long generation, long arrival, long rows, long bytes, long runs, int merges) {
    static final String COLUMNS = "id, generation, arrival, row_count, byte_count, run_count, merges";

    private static final double FULL_BYTES = 64 << 20;
    private static final double FULL_ROWS = 16 << 20;

    /** Scattered updates make a run of each row, so this limit decides how many segments a MERGE touches. */
    private static final double FULL_RUNS = 120_000;

    private static final double SMALL_SHARE = 1.0 / 8;

    /**
     * Caps how often a row is copied. Tenfold growth nearly always stays below this, but not for outputs that a full
     * dictionary cut short.
     */
    private static final int MAX_MERGES = 6;

    static SegmentSize of(ResultSet row) throws SQLException {
        return new SegmentSize(
                row.getLong(1),
                row.getLong(2),
                row.getLong(3),
                row.getLong(4),
                row.getLong(5),
                row.getLong(6),
                row.getInt(7));
    }

    /** How much of a full segment this is, by the limit that it comes nearest to. */
    double share() {
        return Math.max(bytes / FULL_BYTES, Math.max(rows / FULL_ROWS, runs / FULL_RUNS));
    }

    boolean isMergeable() {
        return share() < SMALL_SHARE && merges < MAX_MERGES;
    }
}
