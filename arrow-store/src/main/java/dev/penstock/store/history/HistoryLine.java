package dev.penstock.store.history;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A load as it is shown. It has no finish while the file still waits. */
public record HistoryLine(
        String table,
        @Nullable String pipe,
        Load load,
        @Nullable Instant finished) {}
