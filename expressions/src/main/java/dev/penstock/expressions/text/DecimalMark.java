package dev.penstock.expressions.text;

/** What numbers prove about the mark before their fraction. The other of point and comma then groups thousands. */
public enum DecimalMark {
    /** They have neither mark, or are no numbers. */
    UNSEEN,
    /** They read either way, as {@code 1,500} and {@code 1.500} do. */
    AMBIGUOUS,
    POINT,
    COMMA,
    /** Some prove the one, and some the other. */
    MIXED;

    /** What these numbers and others prove together. */
    public DecimalMark and(DecimalMark other) {
        boolean opposed = (this == POINT && other == COMMA) || (this == COMMA && other == POINT);
        return opposed ? MIXED : compareTo(other) >= 0 ? this : other;
    }

    /** The error for a value whose mark the column leaves in doubt. */
    public static BadValue doubtful(byte[] bytes, int from, int to) {
        return NumberErrors.doubtfulMark(bytes, from, to);
    }

    /** Tells what single values prove. For one thread at a time. */
    public static final class Detector {
        private final Numeral withPoint = new Numeral(NumberStyle.GROUPED_WITH_POINT);
        private final Numeral withComma = new Numeral(NumberStyle.GROUPED_WITH_COMMA);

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
