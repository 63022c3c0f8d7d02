package dev.penstock.objectstore.transfer;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Decides how many requests one reader keeps in flight. The number doubles when the reader has to wait, as long as more
 * requests do not make each one slower, which would mean that the network is full. It falls when they do, and when the
 * reader cannot keep up.
 */
final class ReadAheadWindow {
    private static final int INITIAL_PARTS = 12;
    private static final int MIN_PARTS = 2;
    private static final int MAX_PARTS = 32;
    /** Differences below this are noise from busy cores, and say nothing about the network. */
    private static final Duration NOISE = Duration.ofMillis(250);

    private int parts = INITIAL_PARTS;
    private @Nullable Duration fastest;
    private @Nullable Duration latest;

    int parts() {
        return parts;
    }

    /**
     * Learns from a part that has arrived.
     *
     * @param waited whether the reader had to wait for it
     * @param hasSurplus whether most of the parts after it have arrived too
     */
    void onArrival(Duration took, boolean waited, boolean hasSurplus) {
        latest = took;
        fastest = fastest == null || took.compareTo(fastest) < 0 ? took : fastest;
        if (exceeds(took, fastest, 3) || (hasSurplus && !waited)) {
            parts = Math.max(Math.min(parts, MIN_PARTS), parts - 1);
        } else if (waited && !exceeds(took, fastest, 2)) {
            parts = Math.min(MAX_PARTS, 2 * parts);
        }
    }

    /** Whether a request has run so much longer than the last one that a new connection would be quicker. */
    boolean isStalled(Duration running) {
        return latest != null && exceeds(running, latest, 4);
    }

    /** Stops reading ahead, until {@link #reopen}. */
    void close() {
        parts = 0;
    }

    void reopen() {
        parts = Math.max(parts, MIN_PARTS);
    }

    private static boolean exceeds(Duration took, Duration usual, int times) {
        return took.compareTo(usual.multipliedBy(times).plus(NOISE)) > 0;
    }
}
