package dev.penstock.copy.text;

import com.fasterxml.jackson.core.io.NumberInput;

/** Text to the nearest double. NaN, inf and infinity are taken in any case. */
public final class Doubles {
    private static final long LARGEST_EXACT = 1L << 53;
    private static final long NAN = Words.of("nan");
    private static final long INF = Words.of("inf");
    private static final long INFINITY = Words.of("infinity");

    private final ShortNumber number;
    private final Numeral numeral;
    private final byte point;
    private final char[] characters = new char[32];

    public Doubles(NumberStyle style) {
        this.number = new ShortNumber(style);
        this.numeral = new Numeral(style);
        this.point = (byte) style.decimalSeparator();
    }

    public double parse(byte[] bytes, int from, int to) {
        if (number.read(bytes, from, to) && number.digits <= LARGEST_EXACT) {
            // Both operands are exact as doubles, so the division's own rounding is the only one.
            double magnitude = (double) number.digits / (double) Digits.powerOfTen(number.fractionDigits);
            return Double.longBitsToDouble(Double.doubleToRawLongBits(magnitude) | (number.signMask << 63));
        }
        return parseFullPrecision(bytes, from, to);
    }

    /** What programs print, 17 digits and perhaps an exponent, goes straight to Jackson's parser. */
    private double parseFullPrecision(byte[] bytes, int from, int to) {
        if (copyIfWellFormed(bytes, from, to)) {
            double value = NumberInput.parseDouble(characters, 0, to - from, true);
            if (Double.isFinite(value)) {
                return value;
            }
        }
        return parseAnyShape(bytes, from, to);
    }

    /** Checks for {@code [-]digits[.digits][e[sign]digits]}, since Jackson would also take Java's own spellings. */
    private boolean copyIfWellFormed(byte[] bytes, int from, int to) {
        int start = from - ShortNumber.signMask(bytes[from]);
        int wholeEnd = start + Digits.count(bytes, start, to);
        if (wholeEnd <= start || to - from > characters.length) {
            return false;
        }
        boolean hasPoint = wholeEnd < to && bytes[wholeEnd] == point;
        int end = hasPoint ? wholeEnd + 1 + Digits.count(bytes, wholeEnd + 1, to) : wholeEnd;
        if (end < to && !Numeral.isExponent(bytes, end, to)) {
            return false;
        }
        for (int index = 0; index < to - from; index++) {
            characters[index] = (char) bytes[from + index];
        }
        if (hasPoint) {
            characters[wholeEnd - from] = '.';
        }
        return true;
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
