package dev.penstock.expressions.text;

/** Trims the spaces, tabs and no-break spaces around a UTF-8 value. */
final class Whitespace {
    private Whitespace() {}

    /** The position of the first character that is not white space, or {@code to}. */
    static int start(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to) {
            if (bytes[at] == ' ' || bytes[at] == '\t') {
                at++;
            } else if (at + 1 < to && isNoBreakSpace(bytes, at)) {
                at += 2;
            } else {
                break;
            }
        }
        return at;
    }

    /** The position after the last character that is not white space, or {@code from}. */
    static int end(byte[] bytes, int from, int to) {
        int at = to;
        while (at > from) {
            if (bytes[at - 1] == ' ' || bytes[at - 1] == '\t') {
                at--;
            } else if (at - 1 > from && isNoBreakSpace(bytes, at - 2)) {
                at -= 2;
            } else {
                break;
            }
        }
        return at;
    }

    private static boolean isNoBreakSpace(byte[] bytes, int at) {
        return bytes[at] == (byte) 0xC2 && bytes[at + 1] == (byte) 0xA0;
    }
}
