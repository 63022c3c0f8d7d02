package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.Arrays;
import java.util.List;

/**
 * Reads a number of any shape and length, with blanks, groups and an exponent, in one pass and fixed memory. It is
 * held as its significant digits and the place of the point: {@code 0.digits * 10^point}.
 */
final class Numeral {
    /** A double's rounding depends on 768 digits at most, and on whether any later one is not zero. */
    private static final int KEPT_DIGITS = 770;

    /** Larger exponents are held at this, which no run of digits in an array can make up for. */
    private static final long EXPONENT_LIMIT = 1L << 40;

    /** From this many digits on, a spreadsheet saves a whole number rounded, with an exponent. */
    private static final int SPREADSHEET_DIGITS = 12;

    private final NumberStyle style;
    private final byte[][] groupSeparators;
    private final char[] digits = new char[KEPT_DIGITS + "e-0000".length()];

    private boolean negative;
    private long point;

    /** The digits in the text, from the first that is not zero. */
    private int written;

    /** The digits held, up to the last that is not zero. */
    private int count;

    private boolean spreadsheetExponent;

    Numeral(NumberStyle style) {
        this.style = style;
        List<String> spellings = switch (style.thousandsSeparator()) {
            case 0 -> List.of();
            case ' ' -> List.of(" ", "\u00A0", "\u202F");
            case '\'' -> List.of("'", "’");
            case NumberStyle.ANY ->
                List.of(style.decimalSeparator() == '.' ? "," : ".", " ", "\u00A0", "\u202F", "'", "’");
            default -> List.of(String.valueOf(style.thousandsSeparator()));
        };
        groupSeparators = new byte[spellings.size()][];
        Arrays.setAll(groupSeparators, index -> spellings.get(index).getBytes(UTF_8));
    }

    void read(byte[] bytes, int from, int to) {
        if (!tryRead(bytes, from, to)) {
            throw NumberErrors.notRecognized(bytes, from, to, style);
        }
    }

    boolean tryRead(byte[] bytes, int from, int to) {
        int start = Blanks.start(bytes, from, to);
        return scan(bytes, start, Blanks.end(bytes, start, to));
    }

    /** Reads a number that must have no fraction, and none of its digits lost. */
    void readWhole(byte[] bytes, int from, int to) {
        read(bytes, from, to);
        if (count > 0 && count > point) {
            throw NumberErrors.fraction(bytes, from, to);
        }
        if (spreadsheetExponent && wholeDigits() >= SPREADSHEET_DIGITS && written < point) {
            throw NumberErrors.cutShort(bytes, from, to);
        }
    }

    boolean negative() {
        return negative;
    }

    /** How many digits stand before the point. It is less than zero by the zeros that follow the point. */
    long wholeDigits() {
        return count == 0 ? -EXPONENT_LIMIT : point;
    }

    /** A significant digit; they go on as zeros for ever. */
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

    /** Stops before a separator that is out of place, which then fails as any stray character does. */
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

    /** Whether all of the text, which is not empty, is {@code e[sign]digits}. */
    static boolean isExponent(byte[] bytes, int from, int to) {
        int start = afterSign(bytes, from + 1, to);
        return (bytes[from] == 'e' || bytes[from] == 'E') && start < to && Digits.count(bytes, start, to) == to - start;
    }

    static int afterSign(byte[] bytes, int at, int to) {
        return at < to && (bytes[at] == '-' || bytes[at] == '+') ? at + 1 : at;
    }
}
