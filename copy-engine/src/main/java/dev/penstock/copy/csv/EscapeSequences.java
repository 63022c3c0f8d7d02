package dev.penstock.copy.csv;

import dev.penstock.expressions.names.Options;

/** The DECODE_ESCAPES option: what an escape character means before a letter or a digit, as in {@code \n}. */
enum EscapeSequences {
    /** The sequence is decoded to a control character or a byte, as PostgreSQL and MySQL intend. */
    DECODED,
    /** Both characters are kept as data. */
    KEPT,
    /** The option is unset, and either reading could corrupt the value, so the row is rejected. */
    REFUSED;

    static EscapeSequences read(Options options, CsvDialect dialect, boolean infers) {
        EscapeSequences stated = options.flag("DECODE_ESCAPES")
                .map(decode -> decode ? DECODED : KEPT)
                .orElse(infers ? REFUSED : KEPT);
        if (stated == DECODED && dialect.escape() == CsvDialect.NONE && dialect.unenclosedEscape() == CsvDialect.NONE) {
            throw options.invalid(
                    "DECODE_ESCAPES",
                    "DECODE_ESCAPES = TRUE needs an escape character, such as ESCAPE_UNENCLOSED_FIELD = '\\\\'.");
        }
        return stated;
    }

    /** Whether an escape character before this byte starts a sequence. */
    boolean appliesTo(byte next) {
        return this == DECODED || (this == REFUSED && next > 0 && Character.isLetterOrDigit(next));
    }

    /** Decodes the sequence after an escape character into one byte of the target, and returns where it ends. */
    static int decode(byte[] bytes, int from, int end, byte[] target, int to) {
        boolean hex = bytes[from] == 'x';
        int radix = hex ? 16 : 8;
        int first = hex ? from + 1 : from;
        int at = first;
        int value = 0;
        for (; at < Math.min(end, from + 3) && Character.digit(bytes[at], radix) >= 0; at++) {
            value = value * radix + Character.digit(bytes[at], radix);
        }
        if (at > first) {
            target[to] = (byte) value;
            return at;
        }
        int control = "bfnrtvZ".indexOf(bytes[from]);
        target[to] = control < 0 ? bytes[from] : (byte) "\b\f\n\r\t\013\032".charAt(control);
        return from + 1;
    }
}
