package dev.penstock.store.history;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of one file: a line of the load history.
 *
 * @param errorLimit the number of bad rows at which the file would have failed
 * @param notes what was inferred or skipped in reading it, or empty
 * @param arrived when the file was announced, or its COPY began
 * @param rejected the rows to keep beside the line; a line that is read back has none
 */
public record Load(
        long id,
        String location,
        LoadStatus status,
        FileVersion version,
        RowCounts rows,
        long errorLimit,
        @Nullable LoadError error,
        String notes,
        Instant arrived,
        List<RejectedRow> rejected) {
    /** A load with no rejected rows to keep. */
    public Load(
            long id,
            String location,
            LoadStatus status,
            FileVersion version,
            RowCounts rows,
            @Nullable LoadError error,
            String notes,
            Instant arrived) {
        this(id, location, status, version, rows, 1, error, notes, arrived, List.of());
    }

    Load withId(long newId) {
        return new Load(newId, location, status, version, rows, errorLimit, error, notes, arrived, rejected);
    }

    /** The number of errors. An error of the whole file counts as one. */
    public long errorCount() {
        return Math.max(rows.rejected(), error == null ? 0 : 1);
    }
}
