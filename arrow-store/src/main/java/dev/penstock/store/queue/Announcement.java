package dev.penstock.store.queue;

import dev.penstock.store.definitions.QualifiedName;
import java.time.Instant;

/**
 * A notice that a file has arrived for a pipe, from an event, a listing or a statement.
 *
 * @param size a hint, negative if unknown
 * @param etag of the version that was announced, or empty if unknown
 */
public record Announcement(QualifiedName pipe, String location, long size, String etag, Instant arrived) {
    public Announcement(QualifiedName pipe, String location, long size, Instant arrived) {
        this(pipe, location, size, "", arrived);
    }
}
