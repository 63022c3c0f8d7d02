package dev.penstock.expressions.text;

/** The fast path for numbers of the form {@code [-]digits[.digits]} with at most 18 digits, parsed eight at a time. */
final class FastNumberScanner {
    private final byte point;

    /** All the digits as one number, as if there were no point. */
    long digits;

    int fractionDigits;

    /** -1 for a negative number and otherwise 0, so that the sign can be applied without a branch. */
    long signMask;

    FastNumberScanner(NumberStyle style) {
        point = (byte) style.decimalSeparator();
    }

    /** Parses the text, or returns false if it has any other form (it may still be a valid number). */
    boolean read(byte[] bytes, int from, int to) {
        int sign = signMask(bytes[from]);
        int start = from - sign;
        int wholeCount = Digits.count(bytes, start, to);
        int wholeEnd = start + wholeCount;
        int fractionCount = Math.max(to - wholeEnd - 1, 0);
        if (wholeCount <= 0
                || wholeCount + fractionCount > Digits.MAX_COUNT
                || (wholeEnd < to && bytes[wholeEnd] != point)) {
            return false;
        }
        long fraction = Digits.value(bytes, wholeEnd + 1, fractionCount);
        digits = Digits.value(bytes, start, wholeCount) * Digits.powerOfTen(fractionCount) + fraction;
        fractionDigits = fractionCount;
        signMask = sign;
        return fraction >= 0;
    }

    /** -1 for a minus sign, otherwise 0. Branch-free, because signs are unpredictable. */
    static int signMask(byte first) {
        return (((first & 0xFF) ^ '-') - 1) >> 31;
    }
}
