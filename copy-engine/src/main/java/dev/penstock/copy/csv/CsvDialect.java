package dev.penstock.copy.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The delimiter, quote and escape characters of a CSV file.
 *
 * @param separator between fields; empty if each record is one field
 * @param terminator after a record; null for any line break, and empty if the file is one record
 * @param quote encloses a field, or {@link #NONE}
 * @param escape the escape character inside quotes, or {@link #NONE}
 * @param unenclosedEscape the escape character outside quotes, or {@link #NONE}
 */
record CsvDialect(byte[] separator, byte @Nullable [] terminator, int quote, int escape, int unenclosedEscape) {
    /** Stands for an unset character. It equals no byte. */
    static final int NONE = 256;

    CsvDialect withSeparator(char other) {
        return new CsvDialect(String.valueOf(other).getBytes(UTF_8), terminator, quote, escape, unenclosedEscape);
    }

    CsvDialect withUnenclosedEscape(char other) {
        return new CsvDialect(separator, terminator, quote, escape, other);
    }

    /** The length of the terminator that starts here, or 0. */
    int terminatorAt(byte[] bytes, int at, int end) {
        return terminator == null ? lineBreakAt(bytes, at, end) : lengthIfAt(terminator, bytes, at, end);
    }

    boolean holdsTerminator(byte[] bytes, int from, int end) {
        return IntStream.range(from, end).anyMatch(at -> terminatorAt(bytes, at, end) > 0);
    }

    /** The length of the separator that starts here, or 0. */
    int separatorAt(byte[] bytes, int at, int end) {
        return lengthIfAt(separator, bytes, at, end);
    }

    /** The length of the separator, terminator or line break that starts here, or 0. */
    int delimiterAt(byte[] bytes, int at, int end) {
        return at >= end
                ? 0
                : Math.max(
                        separatorAt(bytes, at, end),
                        Math.max(terminatorAt(bytes, at, end), lineBreakAt(bytes, at, end)));
    }

    /** The load history's note for a file whose separator was inferred. */
    String separatorNote() {
        return "Read with FIELD_DELIMITER = " + separatorAsSql() + ".";
    }

    String separatorAsSql() {
        return "'" + new String(separator, UTF_8).replace("\t", "\\t") + "'";
    }

    /** The length of the token here if an escape outside quotes can escape it; 0 if such an escape would be data. */
    int escapableAt(byte[] bytes, int at, int end) {
        if (at >= end) {
            return 0;
        }
        return bytes[at] == unenclosedEscape || bytes[at] == quote
                ? 1
                : Math.max(separatorAt(bytes, at, end), terminatorAt(bytes, at, end));
    }

    /** Whether the byte here, inside quotes, makes the next one literal: a doubled quote, or an escape. */
    boolean escapesInQuotes(byte[] bytes, int at, int end) {
        return (bytes[at] == quote || bytes[at] == escape)
                && at + 1 < end
                && (bytes[at + 1] == quote || bytes[at + 1] == bytes[at]);
    }

    /** Whether one of the structural tokens is part of another, so that a file could be read in two ways. */
    boolean isAmbiguous() {
        List<String> tokens =
                new ArrayList<>(terminator == null ? List.of("\n", "\r") : List.of(new String(terminator, UTF_8)));
        tokens.add(new String(separator, UTF_8));
        IntStream.of(quote, unenclosedEscape)
                .filter(character -> character != NONE)
                .forEach(character -> tokens.add(Character.toString(character)));
        tokens.removeIf(String::isEmpty);
        return tokens.stream()
                .anyMatch(part ->
                        tokens.stream().filter(token -> token.contains(part)).count() > 1);
    }

    /** Whether a byte is plain data in every context: not white space, a delimiter, a quote or an escape. */
    boolean isOrdinary(byte value) {
        return !isBlank(value)
                && value != '\n'
                && value != '\r'
                && value != quote
                && value != escape
                && value != unenclosedEscape
                && !contains(separator, value)
                && (terminator == null || !contains(terminator, value));
    }

    /** The length of the LF, CRLF or CR that starts here, or 0. */
    static int lineBreakAt(byte[] bytes, int at, int end) {
        if (bytes[at] == '\n') {
            return 1;
        }
        if (bytes[at] != '\r') {
            return 0;
        }
        return at + 1 < end && bytes[at + 1] == '\n' ? 2 : 1;
    }

    static boolean isBlank(byte value) {
        return value == ' ' || value == '\t';
    }

    /** The first position that is not a space or a tab, or {@code end}. */
    static int skipBlanks(byte[] bytes, int from, int end) {
        int at = from;
        while (at < end && isBlank(bytes[at])) {
            at++;
        }
        return at;
    }

    /** The position after the last byte that is not a space or a tab, or {@code from}. */
    static int trimBlanks(byte[] bytes, int from, int end) {
        int at = end;
        while (at > from && isBlank(bytes[at - 1])) {
            at--;
        }
        return at;
    }

    private static int lengthIfAt(byte[] token, byte[] bytes, int at, int end) {
        for (int i = 0; i < token.length; i++) {
            if (at + i >= end || bytes[at + i] != token[i]) {
                return 0;
            }
        }
        return token.length;
    }

    private static boolean contains(byte[] token, byte value) {
        for (byte member : token) {
            if (member == value) {
                return true;
            }
        }
        return false;
    }
}
