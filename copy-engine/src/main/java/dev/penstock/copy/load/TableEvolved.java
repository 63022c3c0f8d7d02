package dev.penstock.copy.load;

/** The files brought new columns, which the table now has. Nothing may be committed: compile the plan again, and retry. */
public final class TableEvolved extends RuntimeException {
    TableEvolved() {
        super(null, null, false, false);
    }
}
