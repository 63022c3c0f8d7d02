package dev.penstock.expressions.text;

/** What a column's values show about its decimal separator. The other of point and comma then groups thousands. */
public enum DecimalMark {
    /** No value is a number with a point or a comma. */
    UNSEEN,
    /** The values parse either way, as {@code 1,500} and {@code 1.500} do. */
    AMBIGUOUS,
    POINT,
    COMMA,
    /** Some values prove a point, and others a comma. */
    MIXED;

    /** Combines the evidence of two sets of values. */
    public DecimalMark and(DecimalMark other) {
        boolean opposed = (this == POINT && other == COMMA) || (this == COMMA && other == POINT);
        return opposed ? MIXED : compareTo(other) >= 0 ? this : other;
    }

    /** The error for a value whose decimal separator cannot be inferred from its column. */
    public static BadValueException ambiguousError(byte[] bytes, int from, int to) {
        return NumberErrors.ambiguousDecimalMark(bytes, from, to);
    }

    /** Classifies single values. Not thread-safe. */
    public static final class Detector {
        private final NumberScanner withPoint = new NumberScanner(NumberStyle.GROUPED_WITH_POINT);
        private final NumberScanner withComma = new NumberScanner(NumberStyle.GROUPED_WITH_COMMA);

        public DecimalMark provenBy(byte[] bytes, int from, int to) {
            int at = from;
            while (at < to && bytes[at] != '.' && bytes[at] != ',') {
                at++;
            }
            if (at == to) {
                return UNSEEN;
            }
            boolean comma = withComma.tryRead(bytes, from, to);
            return withPoint.tryRead(bytes, from, to) ? (comma ? AMBIGUOUS : POINT) : (comma ? COMMA : UNSEEN);
        }
    }
}
