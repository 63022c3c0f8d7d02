package dev.penstock.notifier.delivery;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Word that a file has arrived. It is a hint: it may be repeated, late, or about a file that nobody wants.
 *
 * @param url {@code s3://bucket/}, {@code gcs://bucket/} or {@code azure://host/container/} and the key, or
 *     {@code file://} and an absolute path; plain text, never escaped
 * @param size in bytes, or {@link #UNKNOWN_SIZE}
 * @param etag of the version that arrived, unquoted, or empty if unknown
 * @param at the event's time, or the time it was read if it tells none
 * @param decodedUrl if the event does not tell whether its key is URL-encoded, and that makes a difference: the URL if
 *     it is, where {@code url} is the one if it is not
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
