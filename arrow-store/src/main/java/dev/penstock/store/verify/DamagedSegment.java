package dev.penstock.store.verify;

import dev.penstock.objectstore.access.Location;
import java.io.IOException;

/** A live segment is not as it was written. The message is fit for users. */
public final class DamagedSegment extends IOException {
    DamagedSegment(Location segment, String flaw) {
        super("Segment " + segment + " " + flaw + ". Copy that file from a backup, or restore the whole data folder.");
    }
}
