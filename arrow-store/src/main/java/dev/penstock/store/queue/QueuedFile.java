package dev.penstock.store.queue;

import java.time.Instant;

/**
 * A file in a pipe's queue, as it was when claimed.
 *
 * @param announcements how often it had been announced; one more during the load keeps it in the queue
 * @param attempts how often it has been claimed before
 */
public record QueuedFile(long id, String location, long size, Instant arrived, long announcements, int attempts) {}
