package dev.penstock.store.clones;

import dev.penstock.store.definitions.TableColumn;

/** A clone of the past was refused, since it would have NULL in a column that is NOT NULL now. The message is fit for users. */
public final class NullInPastException extends RuntimeException {
    NullInPastException(TableColumn column) {
        super("Nothing was cloned. Column " + column.name()
                + " is NOT NULL now, but held NULL then. DROP NOT NULL first, or use CREATE TABLE AS.");
    }
}
