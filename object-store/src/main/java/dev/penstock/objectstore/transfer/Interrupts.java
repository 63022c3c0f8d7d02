package dev.penstock.objectstore.transfer;

import dev.penstock.objectstore.access.Location;
import dev.penstock.objectstore.access.ObjectStoreException.Unavailable;

/** Turns a thread's interrupt into an {@link Unavailable} failure. */
public final class Interrupts {
    private Interrupts() {}

    /** Fails if this thread was interrupted. The interrupt flag stays set. */
    public static void check(Location location) throws Unavailable {
        if (Thread.currentThread().isInterrupted()) {
            throw new Unavailable("Work on " + location + " was interrupted.", null);
        }
    }
}
