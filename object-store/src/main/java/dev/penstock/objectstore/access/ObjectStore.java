package dev.penstock.objectstore.access;

import java.io.IOException;
import java.util.Optional;

/**
 * One bucket, or the local file system. Implementations are thread-safe, and every failure is an
 * {@link ObjectStoreException}, including those of the streams that they return.
 */
public interface ObjectStore {
    /** Visits each object whose key starts with the prefix, which is plain text, in no set order. */
    void list(String prefix, Visitor visitor) throws IOException;

    /** The current version of an object, or empty if there is none. */
    Optional<ObjectInfo> stat(String key) throws IOException;

    /** Opens the current version from its first byte, in one request. */
    ObjectStream open(String key) throws IOException;

    /** Opens a range of one version; fails with {@link ObjectStoreException.Changed} if that is no longer current. */
    ObjectStream open(ObjectInfo version, long offset, long length) throws IOException;

    /** Starts an object. It is whole and durable only after {@link ObjectWriter#finish}. */
    ObjectWriter create(String key) throws IOException;

    /** Deletes an object, if there is one, and returns once it would stay deleted after a power cut. */
    void delete(String key) throws IOException;

    /**
     * Deletes one version of an object, and never content that is written before or during the call. An object that is
     * already gone is no error.
     *
     * @throws ObjectStoreException.Changed if the object is now another version
     * @throws ObjectStoreException.Unfinished if its writer may still add to it
     * @throws ObjectStoreException.Unguarded if the store cannot rule those out
     */
    void deleteIfUnchanged(String key, String etag) throws IOException;

    /**
     * Whether two ETags of a key are of one version, or of a version and what looks like its copy, as after a restore
     * or a remount. That is weaker than their being equal, and no proof of equal content.
     */
    default boolean isSameOrCopy(String etag, String other) {
        return etag.equals(other);
    }

    /** The full address of a key in this store. */
    Location locate(String key);

    @FunctionalInterface
    interface Visitor {
        void visit(ObjectInfo object) throws IOException;
    }
}
