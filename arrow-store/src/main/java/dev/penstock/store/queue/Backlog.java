package dev.penstock.store.queue;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What waits in a pipe's queue, the files being loaded included. */
public record Backlog(long files, @Nullable Instant oldest) {}
