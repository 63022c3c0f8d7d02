package dev.penstock.objectstore.access;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A failure whose type says what a caller should do next. Messages are fit for users and hold no secret. */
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

    /** This object cannot be read though the store works, as when it is archived. */
    public static final class Unreadable extends ObjectStoreException {
        /** Ends the message for an archived blob, by which a sweep knows its failure in the history. */
        public static final String REHYDRATE = "Rehydrate it: a pipe then loads it by itself.";

        public Unreadable(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    /** The object's writer has not finished with it. Nothing is wrong with the store: try again later. */
    public static final class Unfinished extends ObjectStoreException {
        /** Starts every message, so that one which is stored as a queued file's note can be told from an error. */
        public static final String PREFIX = "Still being written: ";

        public Unfinished(Location location, String evidence) {
            super(PREFIX + location + ". " + evidence, null);
        }
    }

    /** The store cannot make sure that a delete takes only the version that was asked for, so nothing was deleted. */
    public static final class Unguarded extends ObjectStoreException {
        public Unguarded(String reason) {
            super(reason, null);
        }
    }

    /** Either this object or the whole store is closed to these credentials; the store does not say which. */
    public static final class Denied extends Unavailable {
        public Denied(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    /** Not the object's fault, such as throttling, a denied bucket or a full disk: try again later. */
    public static sealed class Unavailable extends ObjectStoreException {
        public Unavailable(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }
}
