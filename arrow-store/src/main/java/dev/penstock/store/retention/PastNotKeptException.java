package dev.penstock.store.retention;

import dev.penstock.store.definitions.Table;

/** A statement asked for a point in a table's past that is not kept. The message is fit for users. */
public final class PastNotKeptException extends RuntimeException {
    PastNotKeptException(Table table, String reason) {
        super("Time travel data is not available for table " + table.name() + ". " + reason);
    }
}
