package dev.penstock.expressions.text;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.stream.IntStream;

/** Text to the nearest double. NaN, inf and infinity are taken in any case. */
public final class Doubles {
    private static final int TWO_WORDS = 2 * Long.BYTES;
    /** By length, the two masks that keep so many bytes of two words. */
    private static final long[] FIRST_BYTES = IntStream.range(0, 2 * TWO_WORDS)
            .map(index -> index / 2 - index % 2 * Long.BYTES)
            .mapToLong(count -> count >= Long.BYTES ? -1 : Words.first(-1, Math.max(count, 0)))
            .toArray();
    /** By the number of bytes before the point. */
    private static final double[] DIVISORS = IntStream.range(0, Long.BYTES)
            .mapToDouble(whole -> (double) Digits.powerOfTen(TWO_WORDS - whole))
            .toArray();

    private static final int LONGEST_PRINTED = 32;

    private static final long NAN = Words.of("nan");
    private static final long INF = Words.of("inf");
    private static final long INFINITY = Words.of("infinity");

    private final Numeral numeral;
    private final byte point;

    public Doubles(NumberStyle style) {

        this.numeral = new Numeral(style);
        this.point = (byte) style.decimalSeparator();
    }

    /**
     * Reads {@code [-]digits[.digits]} from two words. Closing the gap that the point leaves gives sixteen digits, the
     * last always a zero. That number and the power of ten to divide it by are both exact as doubles, so the
     * division's own rounding is the only one. All tests share one branch, since each branch costs registers too.
     */
    public double parse(byte[] bytes, int from, int to) {
        int length = to - from;
        int masks = 2 * (length & (TWO_WORDS - 1));
        long first = (Words.read(bytes, from) ^ Digits.ZEROS) & FIRST_BYTES[masks];
        long second = (Words.read(bytes, from + Long.BYTES) ^ Digits.ZEROS) & FIRST_BYTES[masks + 1];
        long sign = Digits.signOf(first);
        first ^= sign & Digits.MINUS;
        // The first byte that is no digit, or is past the end. Without one this is 57, the only odd result.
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

    /** What programs print, up to 17 digits and perhaps an exponent, goes straight to FastDoubleParser. */
    private double parseFullPrecision(byte[] bytes, int from, int to) {
        if (isWellFormed(bytes, from, to)) {
            double value = JavaDoubleParser.parseDouble(bytes, from, to - from);
            if (Double.isFinite(value)) {
                return value;
            }
        }
        return parseAnyShape(bytes, from, to);
    }

    /** Checks for {@code [-]digits[.digits][e[sign]digits]}, since the library would also take Java's own spellings. */
    private boolean isWellFormed(byte[] bytes, int from, int to) {
        int start = from - ShortNumber.signMask(bytes[from]);
        int wholeEnd = start + Digits.count(bytes, start, to);
        if (wholeEnd <= start || to - from > LONGEST_PRINTED) {
            return false;
        }
        boolean hasPoint = wholeEnd < to && bytes[wholeEnd] == point && point == '.';
        int end = hasPoint ? wholeEnd + 1 + Digits.count(bytes, wholeEnd + 1, to) : wholeEnd;
        return end == to || Numeral.isExponent(bytes, end, to);
    }

    private double parseAnyShape(byte[] bytes, int from, int to) {
        int start = Blanks.start(bytes, from, to);
        int end = Blanks.end(bytes, start, to);
        int nameStart = Numeral.afterSign(bytes, start, end);
        int length = end - nameStart;
        long name = Words.lowerCase(Words.read(bytes, nameStart));
        if (length == 3 && Words.first(name, 3) == NAN) {
            return Double.NaN;
        }
        if ((length == 3 && Words.first(name, 3) == INF) || (length == 8 && name == INFINITY)) {
            return bytes[start] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        numeral.read(bytes, from, to);
        double value = numeral.toDouble();
        if (Double.isInfinite(value)) {
            throw NumberErrors.outOfRange(
                    bytes, from, to, "FLOAT ends at about 1.8e308; correct it, or load the column as VARCHAR.");
        }
        return value;
    }
}
