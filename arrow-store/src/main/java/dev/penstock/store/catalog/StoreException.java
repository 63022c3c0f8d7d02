package dev.penstock.store.catalog;

/**
 * A failure of the catalog or the warehouse, for which no file or statement is to blame. The message is fit for users.
 */
public final class StoreException extends RuntimeException {
    public StoreException(String message) {
        super(message);
    }

    public StoreException(String message, Throwable cause) {
        super(message, cause);
    }

    public static StoreException newerFormat(String what, Object found, int known) {
        return new StoreException(what + " has format version " + found + ", and this release reads up to " + known
                + ". Use a newer release of Penstock.");
    }
}
