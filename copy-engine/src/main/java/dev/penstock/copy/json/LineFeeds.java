package dev.penstock.copy.json;

import dev.penstock.copy.format.Records.SourcePosition;
import dev.penstock.expressions.text.Utf8;
import dev.penstock.store.columns.Bytes;

/** Finds line feeds, eight bytes at a time. */
final class LineFeeds {
    private LineFeeds() {}

    /** The next line feed, or {@code end}. */
    static int end(byte[] bytes, int from, int end) {
        for (int at = from; at < end; at += Long.BYTES) {
            long feeds = ByteMasks.equalTo(Bytes.getLong(bytes, at), '\n');
            if (feeds != 0) {
                return Math.min(end, at + ByteMasks.first(feeds));
            }
        }
        return end;
    }

    /** The position after the last line feed before {@code end}, or {@code from}. */
    static int start(byte[] bytes, int from, int end) {
        int at = end;
        while (at - Long.BYTES >= from && ByteMasks.equalTo(Bytes.getLong(bytes, at - Long.BYTES), '\n') == 0) {
            at -= Long.BYTES;
        }
        while (at > from && bytes[at - 1] != '\n') {
            at--;
        }
        return at;
    }

    /** Advances a line and character position from offset {@code from} to offset {@code to}. */
    static SourcePosition advance(SourcePosition place, byte[] bytes, int from, int to) {
        long line = place.line();
        int lineStart = from;
        for (int feed = end(bytes, from, to); feed < to; feed = end(bytes, lineStart, to)) {
            line++;
            lineStart = feed + 1;
        }
        return new SourcePosition(
                line, (lineStart == from ? place.character() : 1) + Utf8.characters(bytes, lineStart, to));
    }
}
