package dev.penstock.copy.text;

import java.util.HexFormat;

/** Checks and measures UTF-8 without decoding it. */
public final class Utf8 {
    private static final int BLOCK = 4 * Long.BYTES;

    /** How much of a long value a message shows before its invalid byte. */
    private static final int CONTEXT_BYTES = 60;

    private Utf8() {}

    public static boolean isAscii(byte[] bytes, int from, int to) {
        // Nearly all text is ASCII to its end, so the words are merged and tested once.
        long merged = 0;
        int at = from;
        for (; at <= to - BLOCK; at += BLOCK) {
            merged |= (Words.read(bytes, at) | Words.read(bytes, at + 8))
                    | (Words.read(bytes, at + 16) | Words.read(bytes, at + 24));
        }
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            merged |= Words.read(bytes, at);
        }
        return ((merged | Words.first(Words.read(bytes, at), to - at)) & Words.HIGH_BITS) == 0;
    }

    /** Throws a {@link BadValue} unless the text is well-formed UTF-8. */
    public static void check(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to) {
            int asciiBytes = Long.numberOfTrailingZeros(Words.read(bytes, at) & Words.HIGH_BITS) >>> 3;
            int length = asciiBytes > 0 ? asciiBytes : sequenceLength(bytes, at, to);
            if (length == 0) {
                throw invalid(bytes, from, to, at);
            }
            at += length;
        }
    }

    /** The number of code points in well-formed text. */
    public static int characters(byte[] bytes, int from, int to) {
        int continuations = 0;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            continuations += continuations(Words.read(bytes, at));
        }
        return to - from - continuations - continuations(Words.first(Words.read(bytes, at), to - at));
    }

    /** The length of the character at {@code at}, or 0 if it is malformed. Reads nothing past {@code to}. */
    static int sequenceLength(byte[] bytes, int at, int to) {
        int lead = bytes[at] & 0xFF;
        if (lead < 0x80) {
            return 1;
        }
        int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
        if (lead < 0xC2 || lead > 0xF4 || length > to - at) {
            return 0;
        }
        // The second byte's range rules out overlong forms, surrogates and code points past U+10FFFF.
        int second = bytes[at + 1] & 0xFF;
        int lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
        int highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
        boolean wellFormed = second >= lowest && second <= highest;
        for (int index = 2; index < length; index++) {
            wellFormed &= isContinuation(bytes[at + index]);
        }
        return wellFormed ? length : 0;
    }

    private static boolean isContinuation(byte value) {
        return (value & 0xC0) == 0x80;
    }

    /** Counts the bytes that start with the bits 10. */
    private static int continuations(long word) {
        return Long.bitCount(word & ~(word << 1) & Words.HIGH_BITS);
    }

    private static BadValue invalid(byte[] bytes, int from, int to, int at) {
        int shown = Math.max(from, at - CONTEXT_BYTES);
        while (shown < at && isContinuation(bytes[shown])) {
            shown++;
        }
        return new BadValue(
                "100144",
                "22000",
                "Invalid UTF8 detected in string " + (shown > from ? "..." : "") + BadValue.quote(bytes, shown, to)
                        + ". Byte " + (at - from + 1) + ", 0x"
                        + HexFormat.of().withUpperCase().toHexDigits(bytes[at])
                        + ", starts no valid character; state the file's ENCODING, such as 'WINDOWS1252'.");
    }
}
