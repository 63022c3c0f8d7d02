package dev.penstock.service.runtime;

/**
 * When pipes take in less.
 *
 * @param leastFreeDiskBytes below this, pipes stop, so that the catalog has room for the statements that free space
 * @param maxQueuedFiles above this in one pipe, its events and listings are slowed
 */
public record IntakeLimits(long leastFreeDiskBytes, long maxQueuedFiles) {
    public static final IntakeLimits DEFAULT = new IntakeLimits(256L << 20, 1_000_000);
}
