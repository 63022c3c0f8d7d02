package dev.penstock.copy.json;

import dev.penstock.copy.format.Records.SourcePosition;
import org.jspecify.annotations.Nullable;

/**
 * The text of a flattened document, usually with its array or object emptied. It is what wraps the events, and has the fields beside them.
 *
 * @param containerAt where in the text the array or object opens, or -1 if the document has none
 * @param containerEnd where in the file its closing bracket is, if it was emptied
 */
@SuppressWarnings("ArrayRecordComponent") // Wrappers are never compared.
record Wrapper(
        byte[] text,
        SourcePosition start,
        int containerAt,
        @Nullable SourcePosition containerEnd) {
    /** The position in the file of an offset in the text, which has been copied to {@code from} in a padded array. */
    SourcePosition positionOf(byte[] bytes, int from, int at) {
        int closer = from + containerAt + 1;
        return containerEnd != null && at >= closer
                ? LineFeeds.advance(containerEnd, bytes, closer, at)
                : LineFeeds.advance(start, bytes, from, at);
    }
}
