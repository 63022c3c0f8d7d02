package dev.penstock.copy.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.Utf8;
import dev.penstock.store.columns.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Validates and skips the scalars and white space of a {@link JsonChunk}. Each scanning method takes a token's start
 * and returns its end.
 */
final class TokenScanner {
    private static final long LINE_FEED = 1L << Integer.SIZE;
    private static final int MAX_OCTAL_DIGITS = 64;

    // "true", "null" and "alse" as little-endian ints.
    private static final int TRUE = 0x65757274;
    private static final int NULL = 0x6C6C756E;
    private static final int ALSE = 0x65736C61;

    private static final List<byte[]> NON_FINITE = Stream.of("NaN", "Infinity", "-Infinity")
            .map(word -> word.getBytes(US_ASCII))
            .toList();

    private final byte[] bytes;
    private final JsonOptions options;

    /**
     * Two counters: line feeds in the high half, and other differences from compact JSON in the low half. If a record
     * leaves this unchanged, it needs no minifying.
     */
    long spacing;

    /** Where the last string with an escape starts. */
    int escapedAt = -1;

    /** Where the last string starts that has an escape or is not ASCII. */
    int notPlainAt = -1;

    /** The document's first error that rejects the row but lets parsing continue. */
    @Nullable
    BadValueException rowError;

    int rowErrorAt;

    TokenScanner(byte[] bytes, JsonOptions options) {
        this.bytes = bytes;
        this.options = options;
    }

    static boolean isWhitespace(byte value) {
        return value <= ' ' && (value == ' ' || value == '\n' || value == '\r' || value == '\t');
    }

    static boolean isDigit(byte value) {
        return value >= '0' && value <= '9';
    }

    static int afterWhitespace(byte[] bytes, int from, int end) {
        int at = from;
        while (at < end && isWhitespace(bytes[at])) {
            at++;
        }
        return at;
    }

    static int beforeWhitespace(byte[] bytes, int from, int end) {
        int at = end;
        while (at > from && isWhitespace(bytes[at - 1])) {
            at--;
        }
        return at;
    }

    static int lineFeeds(long spacing) {
        return (int) (spacing >>> Integer.SIZE);
    }

    void noteRowError(BadValueException error, int at) {
        if (rowError == null) {
            rowError = error;
            rowErrorAt = at;
        }
    }

    int whitespace(int from) {
        int at = from;
        for (; isWhitespace(bytes[at]); at++) {
            spacing += bytes[at] == '\n' ? LINE_FEED : 1;
        }
        return at;
    }

    int string(int from) {
        int at = from + 1;
        long marks = ByteMasks.notPlainText(Bytes.getLong(bytes, at));
        while (marks == 0) {
            at += Long.BYTES;
            marks = ByteMasks.notPlainText(Bytes.getLong(bytes, at));
        }
        at += ByteMasks.first(marks);
        return bytes[at] == '"' ? at + 1 : stringSlowPath(from, at);
    }

    /** Scans a number, true, false, null, NaN or Infinity. */
    int numberOrLiteral(int from) {
        byte first = bytes[from];
        if (first <= '9') {
            return number(from, first == '-' ? from + 1 : from);
        }
        int word = Bytes.getInt(bytes, from);
        if (word == TRUE || word == NULL) {
            return from + 4;
        }
        if (first == 'f' && Bytes.getInt(bytes, from + 1) == ALSE) {
            return from + 5;
        }
        int length = nonFiniteAt(bytes, from);
        if (length == 0) {
            throw new JsonSyntaxException(JsonSyntaxException.Kind.VALUE, from);
        }
        return nonFinite(from, length);
    }

    /** The length of the NaN, Infinity or -Infinity that starts here, as Python writes them, or 0. */
    static int nonFiniteAt(byte[] bytes, int at) {
        for (byte[] word : NON_FINITE) {
            int end = at + word.length;
            if (Arrays.equals(bytes, at, end, word, 0, word.length)
                    && bytes[end] != '.'
                    && !Character.isLetterOrDigit(bytes[end])) {
                return word.length;
            }
        }
        return 0;
    }

    /** Counts a NaN or Infinity as needing minifying, since stored JSON has these in quotes. */
    private int nonFinite(int from, int length) {
        spacing++;
        return from + length;
    }

    private int number(int from, int firstDigit) {
        int at = digits(firstDigit, from);
        if (bytes[firstDigit] == '0' && at > firstDigit + 1) {
            return octal(from, firstDigit, at);
        }
        if (bytes[at] == '.') {
            at = digits(at + 1, from);
        }
        if ((bytes[at] | 0x20) == 'e') {
            at = digits(bytes[at + 1] == '-' || bytes[at + 1] == '+' ? at + 2 : at + 1, from);
        }
        return at;
    }

    private int digits(int from, int numberStart) {
        int at = from;
        long marks = ByteMasks.notDigits(Bytes.getLong(bytes, at));
        while (marks == 0) {
            at += Long.BYTES;
            marks = ByteMasks.notDigits(Bytes.getLong(bytes, at));
        }
        at += ByteMasks.first(marks);
        if (at == from) {
            if (at == numberStart + 1 && nonFiniteAt(bytes, numberStart) > 0) {
                return nonFinite(numberStart, nonFiniteAt(bytes, numberStart));
            }
            throw new JsonSyntaxException(
                    at == numberStart ? JsonSyntaxException.Kind.VALUE : JsonSyntaxException.Kind.NUMBER, numberStart);
        }
        return at;
    }

    private int octal(int from, int firstDigit, int end) {
        boolean valid = options.octal() && end - firstDigit <= MAX_OCTAL_DIGITS;
        for (int at = firstDigit; valid && at < end; at++) {
            valid = bytes[at] < '8';
        }
        if (!valid) {
            throw new JsonSyntaxException(JsonSyntaxException.Kind.LEADING_ZERO, from);
        }
        spacing++;
        return end;
    }

    private int stringSlowPath(int from, int firstSpecial) {
        notPlainAt = from;
        int at = firstSpecial;
        while (bytes[at] != '"') {
            if (bytes[at] == '\\') {
                escapedAt = from;
                at = escape(at);
            } else if (bytes[at] >= 0 && bytes[at] < ' ') {
                throw new JsonSyntaxException(JsonSyntaxException.Kind.CLOSING_QUOTE, at);
            }
            long marks = ByteMasks.notText(Bytes.getLong(bytes, at));
            at += ByteMasks.first(marks);
        }
        try {
            Utf8.check(bytes, from + 1, at);
        } catch (BadValueException invalid) {
            noteRowError(invalid, from);
        }
        return at + 1;
    }

    private int escape(int at) {
        int length = Escapes.length(bytes, at);
        if (length == 0) {
            if (rowError == null) {
                noteRowError(JsonErrors.unknownEscape(bytes, at), at);
            }
            return at + 1;
        }
        if (Escapes.isLoneSurrogate(bytes, at, length)) {
            spacing++;
            if (rowError == null && !options.replaceInvalid()) {
                noteRowError(JsonErrors.loneSurrogate(bytes, at), at);
            }
        }
        return at + length;
    }
}
