package dev.penstock.store.queue;

import org.jspecify.annotations.Nullable;

/**
 * A summary of a pipe's queue, including the files that are being loaded.
 *
 * @param postponed the first of them that could not be read when it was last tried
 */
public record Backlog(
        long files, @Nullable QueuedFile oldest, @Nullable QueuedFile postponed) {
    public static final Backlog NONE = new Backlog(0, null, null);
}
