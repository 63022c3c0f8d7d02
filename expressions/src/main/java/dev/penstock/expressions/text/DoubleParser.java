package dev.penstock.expressions.text;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.stream.IntStream;

/** Parses a number into the nearest double. NaN, inf and infinity are accepted, case-insensitively. */
public final class DoubleParser {
    private static final int TWO_WORDS = 2 * Long.BYTES;
    /** For each length below 16, the pair of masks that keeps that many bytes of two words. */
    private static final long[] FIRST_BYTES = IntStream.range(0, 2 * TWO_WORDS)
            .map(index -> index / 2 - index % 2 * Long.BYTES)
            .mapToLong(count -> count >= Long.BYTES ? -1 : Swar.first(-1, Math.max(count, 0)))
            .toArray();
    /** The power of ten that scales the sixteen digits, indexed by the number of bytes before the point. */
    private static final double[] DIVISORS = IntStream.range(0, Long.BYTES)
            .mapToDouble(whole -> (double) Digits.powerOfTen(TWO_WORDS - whole))
            .toArray();

    private static final int MAX_PRINTED_LENGTH = 32;

    private static final long NAN = Swar.of("nan");
    private static final long INF = Swar.of("inf");
    private static final long INFINITY = Swar.of("infinity");

    private final NumberScanner scanner;
    private final byte point;

    public DoubleParser(NumberStyle style) {

        this.scanner = new NumberScanner(style);
        this.point = (byte) style.decimalSeparator();
    }

    /**
     * Parses a double. The fast path takes {@code [-]digits[.digits]} of under 16 bytes, loaded as two words. Removing
     * the point leaves sixteen digits, the last always zero. That integer and its power-of-ten divisor are both exact
     * doubles, so the division rounds correctly. All validity checks share one branch, to save registers.
     */
    public double parse(byte[] bytes, int from, int to) {
        int length = to - from;
        int masks = 2 * (length & (TWO_WORDS - 1));
        long first = (Swar.read(bytes, from) ^ Digits.ZEROS) & FIRST_BYTES[masks];
        long second = (Swar.read(bytes, from + Long.BYTES) ^ Digits.ZEROS) & FIRST_BYTES[masks + 1];
        long sign = Digits.signOf(first);
        first ^= sign & Digits.MINUS;
        // The bit offset of the first byte that is a non-digit or past the end. If there is none it is 57, the only odd
        // result.
        int wholeBits = Long.numberOfTrailingZeros(Digits.nonDigits(first | ~FIRST_BYTES[masks])) - 7;
        long afterWhole = (first >>> wholeBits) & 0xFF;
        long whole = ~(-1L << wholeBits);
        long high = (first & whole) | (((first >>> Byte.SIZE) | (second << 56)) & ~whole);
        long low = second >>> Byte.SIZE;
        long notDigits = Digits.nonDigits(high) | Digits.nonDigits(low) | (afterWhole * (afterWhole ^ point ^ '0'));
        long badCounts = (length & -TWO_WORDS) | (wholeBits & 1) | ((wholeBits + (sign << 3) - 1) >>> 63);
        if ((notDigits | badCounts) != 0) {
            return parseFullPrecision(bytes, from, to);
        }
        double magnitude = (double) (Digits.joinEight(high) * 100_000_000 + Digits.joinEight(low))
                / DIVISORS[(wholeBits >>> 3) & 7];
        return Double.longBitsToDouble(Double.doubleToRawLongBits(magnitude) | (sign << 63));
    }

    /** The second path: a plain number with up to 17 digits and an optional exponent goes to FastDoubleParser. */
    private double parseFullPrecision(byte[] bytes, int from, int to) {
        if (isWellFormed(bytes, from, to)) {
            double value = JavaDoubleParser.parseDouble(bytes, from, to - from);
            if (Double.isFinite(value)) {
                return value;
            }
        }
        return parseAnyShape(bytes, from, to);
    }

    /**
     * Checks for {@code [-]digits[.digits][e[sign]digits]}, since the library also accepts Java literals such as 1f.
     */
    private boolean isWellFormed(byte[] bytes, int from, int to) {
        int start = from - FastNumberScanner.signMask(bytes[from]);
        int wholeEnd = start + Digits.count(bytes, start, to);
        if (wholeEnd <= start || to - from > MAX_PRINTED_LENGTH) {
            return false;
        }
        boolean hasPoint = wholeEnd < to && bytes[wholeEnd] == point && point == '.';
        int end = hasPoint ? wholeEnd + 1 + Digits.count(bytes, wholeEnd + 1, to) : wholeEnd;
        return end == to || NumberScanner.isExponent(bytes, end, to);
    }

    private double parseAnyShape(byte[] bytes, int from, int to) {
        int start = Whitespace.start(bytes, from, to);
        int end = Whitespace.end(bytes, start, to);
        int nameStart = NumberScanner.afterSign(bytes, start, end);
        int length = end - nameStart;
        long name = Swar.lowerCase(Swar.read(bytes, nameStart));
        if (length == 3 && Swar.first(name, 3) == NAN) {
            return Double.NaN;
        }
        if ((length == 3 && Swar.first(name, 3) == INF) || (length == 8 && name == INFINITY)) {
            return bytes[start] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        scanner.read(bytes, from, to);
        double value = scanner.toDouble();
        if (Double.isInfinite(value)) {
            throw NumberErrors.outOfRange(
                    bytes, from, to, "FLOAT ends at about 1.8e308; correct it, or load the column as VARCHAR.");
        }
        return value;
    }
}
