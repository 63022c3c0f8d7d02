package dev.penstock.store.queue;

import org.jspecify.annotations.Nullable;

/**
 * What waits in a pipe's queue, the files being loaded included.
 *
 * @param postponed the first of them that could not be read when it was last tried
 */
public record Backlog(
        long files, @Nullable QueuedFile oldest, @Nullable QueuedFile postponed) {
    public static final Backlog NONE = new Backlog(0, null, null);
}
