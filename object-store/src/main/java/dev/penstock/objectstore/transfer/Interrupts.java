package dev.penstock.objectstore.transfer;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;

public final class Interrupts {
    private Interrupts() {}

    /** Fails if this thread was interrupted, and leaves it so for its owner to see. */
    public static void check(Location location) throws Unavailable {
        if (Thread.currentThread().isInterrupted()) {
            throw new Unavailable("Work on " + location + " was interrupted.", null);
        }
    }
}
