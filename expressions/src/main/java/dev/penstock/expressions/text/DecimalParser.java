package dev.penstock.expressions.text;

/**
 * Parses a number into an exact 128-bit decimal. Extra fraction digits round half away from zero, except at scale 0,
 * where {@link LongParser}' rules apply.
 */
public final class DecimalParser {
    private static final int MAX_PRECISION = 38;

    private final FastNumberScanner number;
    private final NumberScanner scanner;
    private final int precision;
    private final int scale;
    private final boolean rounds;

    public DecimalParser(NumberStyle style, int precision, int scale) {
        this(style, precision, scale, false);
    }

    public DecimalParser(NumberStyle style, int precision, int scale, boolean roundsToWhole) {
        if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
            throw new IllegalArgumentException("NUMBER(" + precision + "," + scale
                    + ") needs a precision from 1 to 38, and a scale from 0 to the precision.");
        }
        this.number = new FastNumberScanner(style);
        this.scanner = new NumberScanner(style);
        this.precision = precision;
        this.scale = scale;
        this.rounds = roundsToWhole || scale > 0;
    }

    /** Writes the unscaled value at {@code out[offset]}, as 16 little-endian bytes in two's complement. */
    public void parse(byte[] bytes, int from, int to, byte[] out, int offset) {
        if (number.read(bytes, from, to)) {
            int zeros = scale - number.fractionDigits;
            if (zeros >= 0
                    && zeros <= Digits.MAX_COUNT
                    && number.digits < Digits.powerOfTen(Math.min(precision - zeros, Digits.MAX_COUNT))) {
                long signed = (number.digits ^ number.signMask) - number.signMask;
                long factor = Digits.powerOfTen(zeros);
                write(out, offset, Math.multiplyHigh(signed, factor), signed * factor);
                return;
            }
        }
        parseAnyShape(bytes, from, to, out, offset);
    }

    private void parseAnyShape(byte[] bytes, int from, int to, byte[] out, int offset) {
        if (!rounds) {
            scanner.readWhole(bytes, from, to);
        } else {
            scanner.read(bytes, from, to);
            scanner.round(scale);
        }
        long count = scanner.wholeDigits() + scale;
        if (count > precision) {
            throw NumberErrors.outOfRange(
                    bytes,
                    from,
                    to,
                    "It has more digits before the point than the " + (precision - scale) + " that NUMBER(" + precision
                            + "," + scale + ") holds; declare a wider column, or FLOAT.");
        }
        long high = 0;
        long low = 0;
        for (int index = 0; index < count; index++) {
            // multiplyHigh is signed and the low half is not, so add 10 if its top bit is set.
            high = high * 10 + Math.multiplyHigh(low, 10) + (low < 0 ? 10 : 0);
            int digit = scanner.digit(index);
            low = low * 10 + digit;
            if (Long.compareUnsigned(low, digit) < 0) {
                high++;
            }
        }
        if (scanner.negative()) {
            write(out, offset, low == 0 ? -high : ~high, -low);
        } else {
            write(out, offset, high, low);
        }
    }

    private static void write(byte[] out, int offset, long high, long low) {
        Swar.write(out, offset, low);
        Swar.write(out, offset + Long.BYTES, high);
    }
}
