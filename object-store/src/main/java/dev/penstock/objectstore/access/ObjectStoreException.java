package dev.penstock.objectstore.access;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * An object store failure, whose subclass tells the caller what to do next. Messages are shown to users and contain no
 * secrets.
 */
public abstract sealed class ObjectStoreException extends IOException {
    private ObjectStoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** There is no such object. */
    public static final class Missing extends ObjectStoreException {
        public Missing(Location location) {
            super(location + " does not exist.", null);
        }
    }

    /** The object was overwritten or deleted during a read: start again from its current version. */
    public static final class Changed extends ObjectStoreException {
        public Changed(Location location) {
            super(location + " changed while it was being read.", null);
        }
    }

    /** The store works, but this object cannot be read, for example because it is archived. */
    public static final class Unreadable extends ObjectStoreException {
        /** Ends the message for an archived blob. Sweeps look for it in the load history to find blobs to retry. */
        public static final String REHYDRATE = "Rehydrate it: a pipe then loads it by itself.";

        public Unreadable(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    /** The object's writer has not finished with it. Nothing is wrong with the store: try again later. */
    public static final class Unfinished extends ObjectStoreException {
        /** Starts every such message, so that a queued file's stored note can be told apart from an error. */
        public static final String PREFIX = "Still being written: ";

        public Unfinished(Location location, String evidence) {
            super(PREFIX + location + ". " + evidence, null);
        }
    }

    /** The store cannot guarantee that a delete removes only the requested version, so nothing was deleted. */
    public static final class Unguarded extends ObjectStoreException {
        public Unguarded(String reason) {
            super(reason, null);
        }
    }

    /** Access is denied. The store does not say whether to this object or to the whole bucket. */
    public static final class Denied extends Unavailable {
        public Denied(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    /** The store failed, for example through throttling, denied access or a full disk. Try again later. */
    public static sealed class Unavailable extends ObjectStoreException {
        public Unavailable(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }
}
