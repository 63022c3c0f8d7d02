package dev.penstock.copy.json;

import dev.penstock.store.columns.Bytes;

/** Passes over values by their quotes and brackets alone, several times faster than they can be checked. */
final class Brackets {
    private Brackets() {}

    static boolean opens(byte value) {
        return (value | 0x20) == '{';
    }

    static boolean closes(byte value) {
        return (value | 0x20) == '}';
    }

    /** The position after the object or array that opens here; more than {@code end} if it does not close. */
    static int afterContainer(byte[] bytes, int from, int end) {
        int depth = 0;
        // Only whether their number is odd matters, and only at a bracket.
        long quotes = 0;
        int at = from;
        while (at < end) {
            long word = Bytes.getLong(bytes, at);
            long marks = Marks.bracketsAndBackslashes(word);
            if (marks == 0) {
                quotes ^= Marks.equalTo(word, '"');
                at += Long.BYTES;
                continue;
            }
            quotes ^= Marks.equalTo(word, '"') & (marks ^ (marks - 1));
            at += Marks.first(marks);
            byte found = bytes[at++];
            if (found == '\\') {
                at++;
            } else if (found != '|' && (Long.bitCount(quotes) & 1) == 0) {
                depth += opens(found) ? 1 : -1;
                if (depth == 0) {
                    return at;
                }
            }
        }
        return end + 1;
    }

    /** The position after the string that opens here; more than {@code end} if it does not close. */
    static int afterString(byte[] bytes, int from, int end) {
        int at = from + 1;
        while (at < end) {
            long marks = Marks.notText(Bytes.getLong(bytes, at));
            at += Marks.first(marks);
            if (marks != 0) {
                if (bytes[at] == '"') {
                    return at + 1;
                }
                at += bytes[at] == '\\' ? 2 : 1;
            }
        }
        return end + 1;
    }
}
