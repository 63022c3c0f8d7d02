package dev.penstock.copy.load;

/**
 * Thrown when a load has added columns to its table. Nothing may be committed: the caller compiles the plan again, and
 * retries.
 */
public final class TableEvolved extends RuntimeException {
    TableEvolved() {
        super(null, null, false, false);
    }
}
