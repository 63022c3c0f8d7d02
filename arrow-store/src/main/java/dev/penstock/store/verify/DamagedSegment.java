package dev.penstock.store.verify;

import dev.penstock.objectstore.access.Location;
import java.io.IOException;

/**
 * A segment file is missing or does not match its record. That is an error only if the segment has not been retired
 * meanwhile. The message is fit for users.
 */
public final class DamagedSegment extends IOException {
    private final long segmentId;

    DamagedSegment(long segmentId, Location segment, String flaw) {
        super("Segment " + segment + " " + flaw + ". Copy that file from a backup, or restore the whole data folder.");
        this.segmentId = segmentId;
    }

    public long segmentId() {
        return segmentId;
    }
}
