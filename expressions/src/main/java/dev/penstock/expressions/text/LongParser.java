package dev.penstock.expressions.text;

/**
 * Parses a 64-bit integer. {@code 12.0} and {@code 1.2e1} are 12. A fraction is an error, except that a cast rounds.
 */
public final class LongParser {
    private static final int INT64_DIGITS = 19;

    private final NumberScanner scanner;
    private final int precision;
    private final int plainDigits;
    private final boolean rounds;

    /** The precision is from 1 to 18, or 19 for all of int64. */
    public LongParser(NumberStyle style, int precision) {
        this(style, precision, false);
    }

    public LongParser(NumberStyle style, int precision, boolean rounds) {
        if (precision < 1 || precision > INT64_DIGITS) {
            throw new IllegalArgumentException("A whole number's precision is from 1 to 19, not " + precision + ".");
        }
        this.scanner = new NumberScanner(style);
        this.precision = precision;
        this.rounds = rounds;
        this.plainDigits = Math.min(precision, Digits.MAX_COUNT);
    }

    public long parse(byte[] bytes, int from, int to) {
        int sign = FastNumberScanner.signMask(bytes[from]);
        int start = from - sign;
        int count = to - start;
        if (count > 0 && count <= plainDigits) {
            long magnitude = Digits.value(bytes, start, count);
            if (magnitude >= 0) {
                return (magnitude ^ sign) - sign;
            }
        }
        return parseAnyShape(bytes, from, to);
    }

    private long parseAnyShape(byte[] bytes, int from, int to) {
        if (rounds) {
            scanner.read(bytes, from, to);
            scanner.round(0);
        } else {
            scanner.readWhole(bytes, from, to);
        }
        long count = scanner.wholeDigits();
        if (count > precision) {
            throw outOfRange(bytes, from, to);
        }
        // Nineteen digits fit an unsigned long, so an overflow shows in the sign.
        long magnitude = 0;
        for (int index = 0; index < count; index++) {
            magnitude = magnitude * 10 + scanner.digit(index);
        }
        if (magnitude < 0 && !(scanner.negative() && magnitude == Long.MIN_VALUE)) {
            throw outOfRange(bytes, from, to);
        }
        return scanner.negative() ? -magnitude : magnitude;
    }

    private BadValueException outOfRange(byte[] bytes, int from, int to) {
        String cause = precision == INT64_DIGITS
                ? "It does not fit a 64-bit integer"
                : "It has more digits than NUMBER(" + precision + ",0) holds";
        return NumberErrors.outOfRange(bytes, from, to, cause + "; declare a wider column, up to NUMBER(38,0).");
    }
}
