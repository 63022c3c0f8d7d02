package dev.penstock.store.queue;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file in a pipe's queue, as it was when claimed or looked up.
 *
 * @param announcements how often it had been announced; one more during the load keeps it in the queue
 * @param attempts how often it has been claimed before
 * @param crashes how many of those claims ended with their process
 * @param reload whether it is to replace its earlier rows, whatever its content
 * @param reloadEtag the only version that the reload is for, if there is one
 * @param etags of the versions that were announced, as far as they are known
 * @param versionsKnown whether every announcement gave an ETag
 * @param error why it was last put off
 * @param claimed whether a batch had it in hand
 */
public record QueuedFile(
        long id,
        String location,
        long size,
        Instant arrived,
        long announcements,
        int attempts,
        int crashes,
        boolean reload,
        @Nullable String reloadEtag,
        List<String> etags,
        boolean versionsKnown,
        @Nullable String error,
        boolean claimed) {
    /** After this many crashes during its load, a file is suspected of causing them. One or two may have any cause. */
    static final int CRASHES_OF_A_SUSPECT = 3;

    static final String COLUMNS =
            "id, location, size, arrived_at, announcements, attempts, crashes, reload, etags, trouble, lease_id, reload_etag";

    private static final String UNKNOWN_VERSION = "<>";

    /** Whether the file itself may be what brings the process down. */
    public boolean isSuspect() {
        return crashes >= CRASHES_OF_A_SUSPECT;
    }

    /**
     * Formats an ETag for the queue's list of versions. One with an angle bracket or an absurd length came from no
     * store, and counts as unknown.
     */
    static String listed(String etag) {
        return etag.isEmpty() || etag.length() > 200 || etag.contains("<") || etag.contains(">")
                ? UNKNOWN_VERSION
                : "<" + etag + ">";
    }

    static QueuedFile read(ResultSet row) throws SQLException {
        String etags = row.getString(9).replace(UNKNOWN_VERSION, "");
        return new QueuedFile(
                row.getLong(1),
                row.getString(2),
                row.getLong(3),
                Instant.ofEpochMilli(row.getLong(4)),
                row.getLong(5),
                row.getInt(6),
                row.getInt(7),
                row.getLong(8) > 0,
                row.getLong(8) > 0 ? row.getString(12) : null,
                etags.isEmpty()
                        ? List.of()
                        : List.of(etags.substring(1, etags.length() - 1).split("><", -1)),
                !etags.isEmpty() && !row.getString(9).contains(UNKNOWN_VERSION),
                row.getString(10),
                row.getObject(11) != null);
    }
}
