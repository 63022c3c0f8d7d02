package dev.penstock.expressions.text;

import java.util.stream.LongStream;

/** Parses ASCII digits eight at a time, using {@link Swar} words. */
final class Digits {
    /** The most digits that always fit a {@code long}. */
    static final int MAX_COUNT = 18;

    /** XOR with this turns the character of each digit into its value. */
    static final long ZEROS = 0x3030303030303030L;

    static final long MINUS = '-' ^ '0';
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(MAX_COUNT + 1).toArray();

    private Digits() {}

    static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** The number of consecutive digits at {@code from}. */
    static int count(byte[] bytes, int from, int to) {
        int at = from;
        long others = nonDigits(Swar.read(bytes, at) ^ ZEROS);
        while (others == 0 && to - at > Long.BYTES) {
            at += Long.BYTES;
            others = nonDigits(Swar.read(bytes, at) ^ ZEROS);
        }
        return Math.min(at + (Long.numberOfTrailingZeros(others) >>> 3), to) - from;
    }

    /** The value of 0 to 18 digits, or a negative number if any of them is not a digit. */
    static long value(byte[] bytes, int from, int count) {
        return count <= 8 ? upToEight(bytes, from, count) : overEight(bytes, from, count);
    }

    /** The digits of a fraction of a second, any number of them, as nanoseconds. */
    static int nanoseconds(byte[] bytes, int from, int count) {
        int kept = Math.min(count, 9);
        return (int) (value(bytes, from, kept) * powerOfTen(9 - kept));
    }

    private static long upToEight(byte[] bytes, int from, int count) {
        // Shifting left drops the bytes after the digits and adds leading zeros, with no branch on the count. It takes
        // two shifts because Java treats a shift by 64 as a shift by 0.
        int halfShift = 32 - 4 * count;
        long digits = (Swar.read(bytes, from) ^ ZEROS) << halfShift << halfShift;
        return nonDigits(digits) != 0 ? -1 : joinEight(digits);
    }

    /** For a word XORed with {@link #ZEROS}: -1 if its first byte is a minus sign ({@link #MINUS}), otherwise 0. */
    static long signOf(long digits) {
        return (((digits & 0xFF) ^ MINUS) - 1) >> 63;
    }

    /** Combines eight digit values into one number, with three multiplications: into pairs, fours, then all eight. */
    static long joinEight(long digits) {
        long pairs = ((digits * (1 + (10 << 8))) >>> 8) & 0x00FF00FF00FF00FFL;
        long fours = ((pairs * (1 + (100 << 16))) >>> 16) & 0x0000FFFF0000FFFFL;
        return (fours * (1 + (10_000L << 32))) >>> 32;
    }

    private static long overEight(byte[] bytes, int from, int count) {
        int leading = count - 8;
        long high = leading <= 8 ? upToEight(bytes, from, leading) : overSixteen(bytes, from, leading);
        return join(high, upToEight(bytes, from + leading, 8));
    }

    private static long overSixteen(byte[] bytes, int from, int leading) {
        return join(upToEight(bytes, from, leading - 8), upToEight(bytes, from + leading - 8, 8));
    }

    private static long join(long high, long lastEight) {
        return (high | lastEight) < 0 ? -1 : high * 100_000_000 + lastEight;
    }

    /** Sets the high bit of each byte above 9. Carries can corrupt later bytes, so use only the lowest set bit. */
    static long nonDigits(long digits) {
        return ((digits + 0x7676767676767676L) | digits) & Swar.HIGH_BITS;
    }
}
