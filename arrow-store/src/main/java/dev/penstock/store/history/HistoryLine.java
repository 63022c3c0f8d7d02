package dev.penstock.store.history;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A line of the load history, as SHOW LOADS gives it.
 *
 * @param finished null while the file still waits
 * @param current false for a load that was replaced, and for a failure, hold or skip that has since been settled
 */
public record HistoryLine(
        String table,
        @Nullable String pipe,
        Load load,
        @Nullable Instant finished,
        boolean current) {}
