package dev.penstock.copy.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.HexFormat;

/** Validates and decodes the backslash escapes in JSON strings. */
final class Escapes {
    static final int UNIT_LENGTH = 6;

    private static final String LETTERS = "\"\\/bfnrt";
    private static final String DECODED = "\"\\/\b\f\n\r\t";
    private static final byte[] REPLACEMENT = "\\ufffd".getBytes(US_ASCII);

    private Escapes() {}

    /** The length of the escape here, counting a surrogate pair as one escape, or 0 if it is invalid. */
    static int length(byte[] bytes, int at) {
        if (bytes[at + 1] != 'u') {
            return LETTERS.indexOf(bytes[at + 1]) < 0 ? 0 : 2;
        }
        int unit = unit(bytes, at);
        if (unit < 0) {
            return 0;
        }
        boolean pair = Character.isHighSurrogate((char) unit)
                && Character.isLowSurrogate((char) unit(bytes, at + UNIT_LENGTH));
        return pair ? 2 * UNIT_LENGTH : UNIT_LENGTH;
    }

    static boolean isLoneSurrogate(byte[] bytes, int at, int length) {
        return length == UNIT_LENGTH && Character.isSurrogate((char) unit(bytes, at));
    }

    /** Unescapes a validated string's content, which never grows, and returns its end position in the target. */
    static int unescape(byte[] bytes, int from, int to, byte[] target, int targetFrom) {
        int used = targetFrom;
        int at = from;
        while (at < to) {
            if (bytes[at] != '\\') {
                target[used++] = bytes[at++];
            } else if (bytes[at + 1] != 'u') {
                target[used++] = (byte) DECODED.charAt(LETTERS.indexOf(bytes[at + 1]));
                at += 2;
            } else {
                int length = length(bytes, at);
                used = writeUtf8(codePoint(bytes, at, length), target, used);
                at += length;
            }
        }
        return used;
    }

    /** Replaces each lone surrogate escape in validated JSON with that of U+FFFD. */
    static void replaceLoneSurrogates(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to) {
            int length = bytes[at] == '\\' ? length(bytes, at) : 1;
            if (isLoneSurrogate(bytes, at, length)) {
                System.arraycopy(REPLACEMENT, 0, bytes, at, UNIT_LENGTH);
            }
            at += length;
        }
    }

    private static int codePoint(byte[] bytes, int at, int length) {
        char unit = (char) unit(bytes, at);
        if (length > UNIT_LENGTH) {
            return Character.toCodePoint(unit, (char) unit(bytes, at + UNIT_LENGTH));
        }
        return Character.isSurrogate(unit) ? 0xFFFD : unit;
    }

    /** The UTF-16 code unit of the Unicode escape here, or -1. */
    private static int unit(byte[] bytes, int at) {
        if (bytes[at] != '\\' || bytes[at + 1] != 'u') {
            return -1;
        }
        int unit = 0;
        for (int digit = at + 2; digit < at + UNIT_LENGTH; digit++) {
            if (!HexFormat.isHexDigit(bytes[digit] & 0xFF)) {
                return -1;
            }
            unit = (unit << 4) | HexFormat.fromHexDigit(bytes[digit]);
        }
        return unit;
    }

    private static int writeUtf8(int codePoint, byte[] target, int at) {
        if (codePoint < 0x80) {
            target[at] = (byte) codePoint;
            return at + 1;
        }
        int following = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
        target[at] = (byte) ((0xFF80 >> following) | (codePoint >> (6 * following)));
        for (int index = 1; index <= following; index++) {
            target[at + index] = (byte) (0x80 | ((codePoint >> (6 * (following - index))) & 0x3F));
        }
        return at + following + 1;
    }
}
