package dev.penstock.store.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.store.catalog.Dialect;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Shortens URLs that PostgreSQL cannot index, which are those of much over 2,000 bytes. Such a file is queued and
 * recorded under its shortened URL, so that it fails alone and visibly, and not with the transaction that it shares
 * with other files.
 */
public final class OverlongLocations {
    public static final int MAX_BYTES = 2000;
    public static final String REASON =
            "The file's URL has over " + MAX_BYTES + " bytes, which is the limit. Give it a shorter name.";

    /** At four bytes each, these and the ending stay within the limit. */
    private static final int CHARACTERS_KEPT = 400;

    private static final String MARK = "…[too long ";
    private static final Pattern ENDING = Pattern.compile(Pattern.quote(MARK) + "[0-9a-f-]{36}]");

    private OverlongLocations() {}

    /** The URL under which a catalog of this dialect knows the file. */
    public static String recorded(String location, Dialect dialect) {
        if (dialect != Dialect.POSTGRESQL || location.length() <= MAX_BYTES / 3) {
            return location;
        }
        byte[] bytes = location.getBytes(UTF_8);
        return bytes.length <= MAX_BYTES
                ? location
                : location.substring(0, location.offsetByCodePoints(0, CHARACTERS_KEPT)) + MARK
                        + UUID.nameUUIDFromBytes(bytes) + "]";
    }

    public static boolean isShortened(String location) {
        return location.endsWith("]")
                && ENDING.matcher(location.substring(Math.max(0, location.lastIndexOf(MARK))))
                        .matches();
    }
}
