package dev.penstock.expressions.functions;

import dev.penstock.sql.tree.SqlException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A format of TO_NUMBER and TO_CHAR, such as {@code $9,999.00}.
 *
 * @param whole the digits and commas before the point, or the X's of a hexadecimal format
 * @param fraction the digits after the point
 */
record NumberFormat(boolean compact, Sign sign, boolean dollar, String whole, String fraction) {
    private static final int MAX_CHARACTERS = 100;
    private static final Pattern SHAPE = Pattern.compile(
            "(?<compact>FM)?(?<before>S|MI)?(?<dollar>[$])?(?<whole>0*X+|[09,G]*)(?:[.D](?<fraction>[09]*))?(?<after>S|MI)?",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern NUMBER = Pattern.compile(
            "(?<before>[-+]?) *(?<dollar>[$]?)(?<inner>[-+]?)(?<whole>[0-9,]*)(?:[.](?<fraction>[0-9]*))?(?<after>[-+]?)");
    private static final NumberFormat MINIMAL = new NumberFormat(true, new Sign(false, " "), false, "", "");

    /** Whether the sign follows the number, and what is written in its place if the number is not negative. */
    record Sign(boolean trails, String plus) {}

    static boolean isOne(String pattern) {
        return pattern.matches("(?i)TM9?")
                || (pattern.length() <= MAX_CHARACTERS
                        && SHAPE.matcher(pattern).matches()
                        && pattern.matches(".*[09xX].*"));
    }

    static NumberFormat of(String pattern) {
        if (!isOne(pattern)) {
            throw SqlException.invalid("The number format '" + pattern + "' is not supported. Use 9, 0, a comma or G, a"
                    + " point or D, $, S, MI and FM, as in '$9,999.00'; or X for hexadecimal digits; or TM9.");
        }
        Matcher parts = SHAPE.matcher(pattern);
        if (!parts.matches()) {
            return MINIMAL;
        }
        String after = parts.group("after");
        boolean showsPlus = "S".equalsIgnoreCase(after != null ? after : parts.group("before"));
        return new NumberFormat(
                parts.group("compact") != null,
                new Sign(after != null, showsPlus ? "+" : " "),
                parts.group("dollar") != null,
                parts.group("whole").replaceAll("[Gg]", ","),
                Objects.requireNonNullElse(parts.group("fraction"), ""));
    }

    /** The number without the format's punctuation, or empty if the text does not fit the format. */
    Optional<String> plainNumber(String text) {
        String written = text.strip();
        if (equals(MINIMAL)) {
            return Optional.of(written);
        }
        if (written.length() > 2 * MAX_CHARACTERS) {
            return Optional.empty();
        }
        if (isHexadecimal()) {
            return Optional.of(written)
                    .filter(digits -> digits.matches("\\p{XDigit}+") && digits.length() <= whole.length())
                    .map(digits -> new BigInteger(digits, 16).toString());
        }
        Matcher parts = NUMBER.matcher(written);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String signs = parts.group("before") + parts.group("inner") + parts.group("after");
        String digits = parts.group("whole").replace(",", "");
        String decimals = Objects.requireNonNullElse(parts.group("fraction"), "");
        boolean fits = signs.length() <= 1
                && (sign.trails || parts.group("after").isEmpty())
                && (dollar || parts.group("dollar").isEmpty())
                && !(digits + decimals).isEmpty()
                && digits.length() <= wholeDigits()
                && decimals.length() <= fraction.length()
                && (digits.equals(parts.group("whole")) || grouped(digits).equals(parts.group("whole")));
        return fits ? Optional.of(signs + digits + (decimals.isEmpty() ? "" : "." + decimals)) : Optional.empty();
    }

    /** Writes a number, with # for each digit if it has too many. */
    String write(BigDecimal value) {
        if (equals(MINIMAL)) {
            return value.stripTrailingZeros().toPlainString();
        }
        BigDecimal rounded = value.setScale(fraction.length(), RoundingMode.HALF_UP);
        String body = (dollar ? "$" : "") + digits(rounded.abs());
        String mark = rounded.signum() < 0 ? "-" : isHexadecimal() ? "" : sign.plus;
        String text = sign.trails ? body + mark : mark + body;
        int width =
                mark.length() + (dollar ? 1 : 0) + whole.length() + (fraction.isEmpty() ? 0 : fraction.length() + 1);
        return compact ? text.strip() : " ".repeat(Math.max(0, width - text.length())) + text;
    }

    private String digits(BigDecimal magnitude) {
        String digits = magnitude.toBigInteger().toString(isHexadecimal() ? 16 : 10);
        if (digits.equals("0") && wholeDigits() == 0) {
            digits = "";
        }
        if (digits.length() > wholeDigits()) {
            return (fraction.isEmpty() ? whole : whole + "." + fraction).replaceAll("[^,.]", "#");
        }
        int firstZero = whole.replace(",", "").indexOf('0');
        int zeros = firstZero < 0 ? 0 : Math.max(0, wholeDigits() - firstZero - digits.length());
        String padded = grouped("0".repeat(zeros) + (whole.contains("X") ? digits.toUpperCase(Locale.ROOT) : digits));
        if (fraction.isEmpty()) {
            return padded;
        }
        // A 9 after the point shows a trailing zero as a blank.
        String plain = magnitude.toPlainString();
        int end = plain.length();
        int start = end - fraction.length();
        while (end > start + fraction.lastIndexOf('0') + 1 && plain.charAt(end - 1) == '0') {
            end--;
        }
        return padded + "." + plain.substring(start, end) + (compact ? "" : " ".repeat(plain.length() - end));
    }

    /** Inserts commas where the format has them. The digits must fit the format. */
    private String grouped(String digits) {
        StringBuilder grouped = new StringBuilder();
        for (int place = whole.length() - 1, left = digits.length(); left > 0; place--) {
            grouped.append(whole.charAt(place) == ',' ? ',' : digits.charAt(--left));
        }
        return grouped.reverse().toString();
    }

    private int wholeDigits() {
        return whole.replace(",", "").length();
    }

    private boolean isHexadecimal() {
        return whole.endsWith("X") || whole.endsWith("x");
    }
}
