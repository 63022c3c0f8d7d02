package dev.penstock.store.catalog;

/** Rolls back a transaction that lost a race with another. Doing the work again from the start may succeed. */
public class ConflictException extends RuntimeException {
    public ConflictException(String reason) {
        super(reason, null, false, false);
    }

    public static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ConflictException(otherwise);
        }
    }
}
