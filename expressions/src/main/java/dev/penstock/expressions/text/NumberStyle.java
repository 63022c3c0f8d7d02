package dev.penstock.expressions.text;

/**
 * The decimal and thousands separators of a file's numbers.
 *
 * @param decimalSeparator a point or a comma
 * @param thousandsSeparator a comma, point, space, apostrophe or underscore, or 0 for none. A space also stands for
 *     the no-break spaces, and an apostrophe for the typographic one.
 */
public record NumberStyle(char decimalSeparator, char thousandsSeparator) {
    public static final NumberStyle PLAIN = new NumberStyle('.', (char) 0);

    /** As a thousands separator, accepts any of the usual ones other than the decimal separator. */
    static final char ANY = '\uFFFF';

    public static final NumberStyle GROUPED_WITH_POINT = new NumberStyle('.', ANY);
    public static final NumberStyle GROUPED_WITH_COMMA = new NumberStyle(',', ANY);

    public NumberStyle {
        if (decimalSeparator != '.' && decimalSeparator != ',') {
            throw new IllegalArgumentException("DECIMAL_SEPARATOR must be '.' or ','.");
        }
        if (thousandsSeparator != 0 && thousandsSeparator != ANY && ",. '_".indexOf(thousandsSeparator) < 0) {
            throw new IllegalArgumentException(
                    "THOUSANDS_SEPARATOR must be a comma, a point, a space, an apostrophe or an underscore.");
        }
        if (decimalSeparator == thousandsSeparator) {
            throw new IllegalArgumentException("DECIMAL_SEPARATOR and THOUSANDS_SEPARATOR are both '" + decimalSeparator
                    + "'; state a different character for each.");
        }
    }
}
