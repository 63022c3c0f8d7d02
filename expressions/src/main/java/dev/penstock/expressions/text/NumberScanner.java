package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.Arrays;
import java.util.List;

/**
 * The general number parser: any length, with white space, thousands separators and an exponent, in one pass and fixed
 * memory. The result is held as {@code 0.digits * 10^point}. {@link FastNumberScanner} is the fast path.
 */
final class NumberScanner {
    /** A double's rounding depends on 768 digits at most, and on whether any later one is not zero. */
    private static final int KEPT_DIGITS = 770;

    /** Exponents are clamped to this, which is larger than any count of digits that could offset it. */
    private static final long EXPONENT_LIMIT = 1L << 40;

    /** Spreadsheets save an integer of this many digits or more rounded, with an exponent. */
    private static final int SPREADSHEET_DIGITS = 12;

    private final NumberStyle style;
    private final byte[][] groupSeparators;
    private final char[] digits = new char[KEPT_DIGITS + "e-0000".length()];

    private boolean negative;
    private long point;

    /** The number of digits in the text, not counting leading zeros. */
    private int written;

    /** The number of digits in {@code digits}, not counting trailing zeros. */
    private int count;

    private boolean spreadsheetExponent;

    NumberScanner(NumberStyle style) {
        this.style = style;
        List<String> separators = switch (style.thousandsSeparator()) {
            case 0 -> List.of();
            case ' ' -> List.of(" ", "\u00A0", "\u202F");
            case '\'' -> List.of("'", "’");
            case NumberStyle.ANY ->
                List.of(style.decimalSeparator() == '.' ? "," : ".", " ", "\u00A0", "\u202F", "'", "’");
            default -> List.of(String.valueOf(style.thousandsSeparator()));
        };
        groupSeparators = new byte[separators.size()][];
        Arrays.setAll(groupSeparators, index -> separators.get(index).getBytes(UTF_8));
    }

    void read(byte[] bytes, int from, int to) {
        if (!tryRead(bytes, from, to)) {
            throw NumberErrors.notRecognized(bytes, from, to, style);
        }
    }

    boolean tryRead(byte[] bytes, int from, int to) {
        int start = Whitespace.start(bytes, from, to);
        return scan(bytes, start, Whitespace.end(bytes, start, to));
    }

    /** Parses an integer. Rejects a fraction, and a number that a spreadsheet has rounded. */
    void readWhole(byte[] bytes, int from, int to) {
        read(bytes, from, to);
        if (count > 0 && count > point) {
            throw NumberErrors.fraction(bytes, from, to);
        }
        if (spreadsheetExponent && wholeDigits() >= SPREADSHEET_DIGITS && written < point) {
            throw NumberErrors.truncatedBySpreadsheet(bytes, from, to);
        }
    }

    boolean negative() {
        return negative;
    }

    /** The number of digits before the point. For 0.001 it is -2. */
    long wholeDigits() {
        return count == 0 ? -EXPONENT_LIMIT : point;
    }

    /** The significant digit at an index, or 0 past the last. */
    int digit(int index) {
        return index < count ? digits[index] - '0' : 0;
    }

    /** Rounds half away from zero. */
    void round(int scale) {
        long kept = point + scale;
        if (kept >= count) {
            return;
        }
        boolean up = kept >= 0 && digits[(int) kept] >= '5';
        count = (int) Math.max(kept, 0);
        if (up) {
            while (count > 0 && digits[count - 1] == '9') {
                count--;
            }
            if (count == 0) {
                digits[count++] = '0';
                point++;
            }
            digits[count - 1]++;
        }
    }

    /** The nearest double, which may be infinite. */
    double toDouble() {
        double magnitude = 0;
        if (count > 0) {
            long exponent = point - count;
            int end = count;
            digits[end++] = 'e';
            digits[end++] = exponent < 0 ? '-' : '+';
            int size = (int) Math.min(Math.abs(exponent), 9999);
            for (int place = 1000; place > 0; place /= 10) {
                digits[end++] = (char) ('0' + size / place % 10);
            }
            magnitude = JavaDoubleParser.parseDouble(digits, 0, end);
        }
        return negative ? -magnitude : magnitude;
    }

    private boolean scan(byte[] bytes, int from, int to) {
        written = 0;
        count = 0;
        spreadsheetExponent = false;
        negative = bytes[from] == '-';
        int start = afterSign(bytes, from, to);
        int at = scanGroups(bytes, start, to);
        boolean anyDigit = at > start;
        point = written;
        if (at < to && bytes[at] == style.decimalSeparator()) {
            int fractionStart = at + 1;
            at = scanDigits(bytes, fractionStart, to);
            anyDigit |= at > fractionStart;
            point = (long) written - (at - fractionStart);
        }
        return anyDigit && (at == to || scanExponent(bytes, at, to));
    }

    /** Scans the whole part with its thousands separators. Stops at a misplaced one, which then fails the parse. */
    private int scanGroups(byte[] bytes, int from, int to) {
        int at = scanDigits(bytes, from, to);
        if (at == from || at - from > 3 || bytes[from] == '0') {
            return at;
        }
        int group = afterGroupSeparator(bytes, at, to);
        byte separator = bytes[at];
        while (group > at
                && (bytes[at] == separator || style.thousandsSeparator() != NumberStyle.ANY)
                && Digits.count(bytes, group, to) == 3) {
            at = scanDigits(bytes, group, to);
            group = afterGroupSeparator(bytes, at, to);
        }
        return at;
    }

    private int afterGroupSeparator(byte[] bytes, int at, int to) {
        for (byte[] separator : groupSeparators) {
            int end = at + separator.length;
            if (end <= to && Arrays.equals(bytes, at, end, separator, 0, separator.length)) {
                return end;
            }
        }
        return at;
    }

    private int scanDigits(byte[] bytes, int from, int to) {
        int at = from;
        for (; at < to && Digits.isDigit(bytes[at]); at++) {
            char digit = (char) bytes[at];
            if (digit != '0') {
                count = Math.min(++written, KEPT_DIGITS);
                digits[count - 1] = digit;
            } else if (written > 0 && ++written <= KEPT_DIGITS) {
                digits[written - 1] = digit;
            }
        }
        return at;
    }

    private boolean scanExponent(byte[] bytes, int from, int to) {
        if (!isExponent(bytes, from, to)) {
            return false;
        }
        long exponent = 0;
        for (int at = afterSign(bytes, from + 1, to); at < to; at++) {
            exponent = Math.min(exponent * 10 + (bytes[at] - '0'), EXPONENT_LIMIT);
        }
        point += bytes[from + 1] == '-' ? -exponent : exponent;
        // Spreadsheets always write the plus, and a capital. A bare 1e+15 is how R and Python write a round number.
        spreadsheetExponent = bytes[from + 1] == '+' && (bytes[from] == 'E' || count > 1);
        return true;
    }

    /** Whether the whole text, which must not be empty, is {@code e[sign]digits}. */
    static boolean isExponent(byte[] bytes, int from, int to) {
        int start = afterSign(bytes, from + 1, to);
        return (bytes[from] == 'e' || bytes[from] == 'E') && start < to && Digits.count(bytes, start, to) == to - start;
    }

    static int afterSign(byte[] bytes, int at, int to) {
        return at < to && (bytes[at] == '-' || bytes[at] == '+') ? at + 1 : at;
    }
}
