package dev.penstock.notifier.delivery;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An event that says a file has arrived. It may be duplicated, late, or about a file that no pipe wants.
 *
 * @param url {@code s3://bucket/}, {@code gcs://bucket/} or {@code azure://host/container/} and the key, or
 *     {@code file://} and an absolute path; plain text, never escaped
 * @param size in bytes, or {@link #UNKNOWN_SIZE}
 * @param etag of the version that arrived, unquoted, or empty if unknown
 * @param at the event's time, or the time it was read if it has none
 * @param decodedUrl the URL-decoded reading of the key, set only if the event leaves its encoding ambiguous and the
 *     two readings differ; {@code url} is then the literal reading
 */
public record Arrival(
        String url,
        long size,
        String etag,
        Instant at,
        @Nullable String decodedUrl) {
    public static final long UNKNOWN_SIZE = -1;

    public Arrival(String url, long size, String etag, Instant at) {
        this(url, size, etag, at, null);
    }
}
