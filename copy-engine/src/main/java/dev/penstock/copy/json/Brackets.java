package dev.penstock.copy.json;

import dev.penstock.store.columns.Bytes;

/** Skips JSON values by matching quotes and brackets only, which is several times faster than validating them. */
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
        // Quote marks, XORed together. Only the parity of their count matters: odd means inside a string.
        long quotes = 0;
        int at = from;
        while (at < end) {
            long word = Bytes.getLong(bytes, at);
            long marks = ByteMasks.bracketsAndBackslashes(word);
            if (marks == 0) {
                quotes ^= ByteMasks.equalTo(word, '"');
                at += Long.BYTES;
                continue;
            }
            quotes ^= ByteMasks.equalTo(word, '"') & (marks ^ (marks - 1));
            at += ByteMasks.first(marks);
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
            long marks = ByteMasks.notText(Bytes.getLong(bytes, at));
            at += ByteMasks.first(marks);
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
