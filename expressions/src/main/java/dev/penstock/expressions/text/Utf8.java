package dev.penstock.expressions.text;

import java.util.HexFormat;

/**
 * Checks and measures UTF-8 without decoding it. It reads eight bytes at a time, so an array must have that much
 * padding after the text.
 */
public final class Utf8 {
    private static final int BLOCK = 4 * Long.BYTES;
    private static final int MAX_CHARACTER_BYTES = 4;

    /** Validation skips a chunk of this size if it is all ASCII. */
    private static final int CHUNK_BYTES = 128;

    /** How much of a long value a message shows before its invalid byte. */
    private static final int CONTEXT_BYTES = 60;

    private Utf8() {}

    public static boolean isAscii(byte[] bytes, int from, int to) {
        // Nearly all text is ASCII, so OR the words together and test once at the end.
        long merged = 0;
        int at = from;
        for (; at <= to - BLOCK; at += BLOCK) {
            merged |= (Swar.read(bytes, at) | Swar.read(bytes, at + 8))
                    | (Swar.read(bytes, at + 16) | Swar.read(bytes, at + 24));
        }
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            merged |= Swar.read(bytes, at);
        }
        return ((merged | Swar.first(Swar.read(bytes, at), to - at)) & Swar.HIGH_BITS) == 0;
    }

    /** Throws a {@link BadValueException} unless the text is well-formed UTF-8. */
    public static void check(byte[] bytes, int from, int to) {
        long state = Utf8Dfa.ACCEPT;
        for (int at = from; at < to; at += CHUNK_BYTES) {
            int end = Math.min(at + CHUNK_BYTES, to);
            if (!Utf8Dfa.isAccepting(state) || !isAscii(bytes, at, end)) {
                state = Utf8Dfa.after(state, bytes, at, end);
            }
        }
        if (!Utf8Dfa.isAccepting(state)) {
            throw invalid(bytes, from, to);
        }
    }

    /** The number of code points in well-formed text. */
    public static int characters(byte[] bytes, int from, int to) {
        int continuations = 0;
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            continuations += continuations(Swar.read(bytes, at));
        }
        return to - from - continuations - continuations(Swar.first(Swar.read(bytes, at), to - at));
    }

    /** The length of the character at {@code at}, or 0 if it is malformed. Reads nothing past {@code to}. */
    static int sequenceLength(byte[] bytes, int at, int to) {
        for (int length = 1; length <= Math.min(MAX_CHARACTER_BYTES, to - at); length++) {
            if (Utf8Dfa.isAccepting(Utf8Dfa.after(Utf8Dfa.ACCEPT, bytes, at, at + length))) {
                return length;
            }
        }
        return 0;
    }

    private static boolean isContinuation(byte value) {
        return (value & 0xC0) == 0x80;
    }

    /** Counts the bytes that start with the bits 10. */
    private static int continuations(long word) {
        return Long.bitCount(word & ~(word << 1) & Swar.HIGH_BITS);
    }

    private static BadValueException invalid(byte[] bytes, int from, int to) {
        int at = from;
        for (int length = sequenceLength(bytes, at, to); length > 0; length = sequenceLength(bytes, at, to)) {
            at += length;
        }
        int shown = Math.max(from, at - CONTEXT_BYTES);
        while (shown < at && isContinuation(bytes[shown])) {
            shown++;
        }
        return new BadValueException(
                "100144",
                "22000",
                "Invalid UTF8 detected in string " + (shown > from ? "..." : "")
                        + BadValueException.quote(bytes, shown, to)
                        + ". Byte " + (at - from + 1) + ", 0x"
                        + HexFormat.of().withUpperCase().toHexDigits(bytes[at])
                        + ", starts no valid character; state the file's ENCODING, such as 'WINDOWS1252'.");
    }
}
