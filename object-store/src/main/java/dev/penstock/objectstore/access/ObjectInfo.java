package dev.penstock.objectstore.access;

import java.time.Instant;

/**
 * One version of an object.
 *
 * @param etag opaque and unquoted; it changes whenever the content does, and may change when the content does not
 * @param archived whether a listing shows that it cannot be read until it is rehydrated; only Azure's do
 */
public record ObjectInfo(String key, long size, String etag, Instant modified, boolean archived) {
    public ObjectInfo(String key, long size, String etag, Instant modified) {
        this(key, size, etag, modified, false);
    }

    public ObjectInfo asArchived() {
        return new ObjectInfo(key, size, etag, modified, true);
    }

    ObjectInfo withKey(String other) {
        return new ObjectInfo(other, size, etag, modified, archived);
    }
}
