package dev.penstock.objectstore.access;

import java.time.Instant;

/**
 * The metadata of one version of an object.
 *
 * @param etag opaque and unquoted; it changes whenever the content does, and may change when the content does not
 * @param archived whether the object must be rehydrated before it can be read; set only by Azure's listings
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
