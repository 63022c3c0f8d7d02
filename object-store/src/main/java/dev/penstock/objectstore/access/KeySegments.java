package dev.penstock.objectstore.access;

import java.util.regex.Pattern;

/**
 * Finds the path segments that a file system, and some stores, resolve away. A key that has one could escape its stage,
 * or give a file a second name under which it would load again.
 */
public final class KeySegments {
    private static final Pattern DOT_SEGMENT = Pattern.compile("(^|/)\\.\\.?(/|\\z)");

    private KeySegments() {}

    /** Whether a segment of the key is {@code .} or {@code ..}. */
    public static boolean hasDotSegment(String key) {
        return DOT_SEGMENT.matcher(key).find();
    }

    /** Whether the key has no dot segment and no empty one. A trailing slash is allowed. */
    public static boolean isNormalized(String key) {
        return !key.startsWith("/") && !key.contains("//") && !hasDotSegment(key);
    }
}
