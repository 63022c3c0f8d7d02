package dev.penstock.store.history;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What became of one file: a line of the load history.
 *
 * @param notes what was inferred or skipped in reading it, or empty
 * @param arrived when the file was announced, or its COPY began
 */
public record Load(
        long id,
        String location,
        LoadStatus status,
        FileVersion version,
        RowCounts rows,
        @Nullable LoadError error,
        String notes,
        Instant arrived) {}
