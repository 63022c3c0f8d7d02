package dev.penstock.store.maintenance;

import java.util.List;

/** VACUUM was refused because streams have yet to read rows that it would erase. The message is fit for users. */
public final class UnreadRemovalsException extends RuntimeException {
    UnreadRemovalsException(List<String> readers) {
        super("Nothing was erased, since removed rows are yet to be read by " + String.join(", ", readers)
                + ". Consume or drop each stream, and run VACUUM again.");
    }
}
