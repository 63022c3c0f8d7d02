package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;

/** The error messages for text that does not parse as a number. */
final class NumberErrors {
    private static final int MAX_DIAGNOSED_LENGTH = 100;
    private static final Pattern PUNCTUATED = Pattern.compile("[-+]?\\d*[.,'’_\\h][\\d.,'’_\\h]*\\d");

    private static final Pattern OTHER_MINUS = Pattern.compile("[\u2212\u2013][\\d.,]+|[\\d.,]+-|\\([\\d.,]+\\)");

    private NumberErrors() {}

    static BadValueException notRecognized(byte[] bytes, int from, int to, NumberStyle style) {
        int start = Whitespace.start(bytes, from, to);
        int length = Whitespace.end(bytes, start, to) - start;
        String advice = "It is not a number; correct it, list it in NULL_IF, or load the column as VARCHAR.";
        if (length == 0) {
            advice = BadValueException.EMPTY;
        } else if (length <= MAX_DIAGNOSED_LENGTH
                && OTHER_MINUS.matcher(new String(bytes, start, length, UTF_8)).matches()) {
            advice =
                    "A negative number needs a plain minus before its digits, as in -2.75; export the column in that format.";
        } else if (length <= MAX_DIAGNOSED_LENGTH
                && PUNCTUATED.matcher(new String(bytes, start, length, UTF_8)).matches()) {
            advice = "It does not fit " + describe(style) + "; state the file's own, such as"
                    + " THOUSANDS_SEPARATOR = ',' for 1,234.5 or DECIMAL_SEPARATOR = ',' for 12,5.";
        }
        return notRecognized(bytes, from, to, advice);
    }

    /** Fails the whole file, because other values in the column may have been read with the wrong separator. */
    static BadValueException ambiguousDecimalMark(byte[] bytes, int from, int to) {
        return new BadValueException(
                "100038",
                "22018",
                "Numeric value " + BadValueException.quote(bytes, from, to)
                        + " is not recognized. The column's first values do not show which mark is the decimal one;"
                        + " state DECIMAL_SEPARATOR = ',' THOUSANDS_SEPARATOR = '.', or DECIMAL_SEPARATOR = '.' THOUSANDS_SEPARATOR = ','.",
                true);
    }

    static BadValueException fraction(byte[] bytes, int from, int to) {
        return notRecognized(
                bytes,
                from,
                to,
                "It has a fraction, and the column holds whole numbers;"
                        + " use FLOAT or a NUMBER with a scale, or round it with a cast.");
    }

    static BadValueException truncatedBySpreadsheet(byte[] bytes, int from, int to) {
        return notRecognized(
                bytes,
                from,
                to,
                "It looks like a long number whose last digits a spreadsheet has dropped;"
                        + " export the column as text, or load it as FLOAT.");
    }

    static BadValueException outOfRange(byte[] bytes, int from, int to, String advice) {
        return new BadValueException(
                "100039",
                "22003",
                "Numeric value " + BadValueException.quote(bytes, from, to) + " is out of range. " + advice);
    }

    private static BadValueException notRecognized(byte[] bytes, int from, int to, String advice) {
        return new BadValueException(
                "100038",
                "22018",
                "Numeric value " + BadValueException.quote(bytes, from, to) + " is not recognized. " + advice);
    }

    private static String describe(NumberStyle style) {
        String groups = style.thousandsSeparator() == 0
                ? "no thousands separator"
                : style.thousandsSeparator() == NumberStyle.ANY
                        ? "groups of three digits"
                        : "'" + style.thousandsSeparator() + "' between groups of three digits";
        return "'" + style.decimalSeparator() + "' before the fraction and " + groups;
    }
}
