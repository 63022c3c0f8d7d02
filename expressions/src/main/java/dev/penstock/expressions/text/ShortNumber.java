package dev.penstock.expressions.text;

/** Reads the common shape of a number, a word at a time: {@code [-]digits[.digits]}, with 18 digits at most. */
final class ShortNumber {
    private final byte point;

    /** All the digits as one number, as if there were no point. */
    long digits;

    int fractionDigits;

    /** -1 for a negative number and otherwise 0, so that the sign can be applied without a branch. */
    long signMask;

    ShortNumber(NumberStyle style) {
        point = (byte) style.decimalSeparator();
    }

    /** False if the text has any other shape, whether or not it is a number. */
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

    /** -1 for a minus and otherwise 0. Signs come in no order, so a branch on them would often be mispredicted. */
    static int signMask(byte first) {
        return (((first & 0xFF) ^ '-') - 1) >> 31;
    }
}
