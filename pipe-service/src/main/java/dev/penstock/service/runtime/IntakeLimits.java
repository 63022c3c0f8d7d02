package dev.penstock.service.runtime;

/**
 * The thresholds at which pipes slow down or stop.
 *
 * @param minFreeDiskBytes pipes stop below this much free disk, so that the catalog has room for statements that free
 *     space
 * @param maxQueuedFiles above this many files queued in one pipe, its events and listings are slowed
 */
public record IntakeLimits(long minFreeDiskBytes, long maxQueuedFiles) {
    public static final IntakeLimits DEFAULT = new IntakeLimits(256L << 20, 1_000_000);
}
