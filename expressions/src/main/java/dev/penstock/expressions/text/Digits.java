package dev.penstock.expressions.text;

import java.util.stream.LongStream;

/** Reads ASCII digits eight at a time. */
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

    /** How many digits stand at {@code from}, before {@code to}. */
    static int count(byte[] bytes, int from, int to) {
        int at = from;
        long others = nonDigits(Words.read(bytes, at) ^ ZEROS);
        while (others == 0 && to - at > Long.BYTES) {
            at += Long.BYTES;
            others = nonDigits(Words.read(bytes, at) ^ ZEROS);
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
        // Shifting left drops what follows the digits and brings in leading zeros, so every count takes the same
        // steps. It is done in halves because Java takes a shift by 64 as none.
        int halfShift = 32 - 4 * count;
        long digits = (Words.read(bytes, from) ^ ZEROS) << halfShift << halfShift;
        return nonDigits(digits) != 0 ? -1 : joinEight(digits);
    }

    /** -1 if a word of digit values starts with a minus, and otherwise 0. XOR with {@link #MINUS} makes that a zero. */
    static long signOf(long digits) {
        return (((digits & 0xFF) ^ MINUS) - 1) >> 63;
    }

    /** Each multiplication joins neighbours: eight digits become four pairs, two fours, then one number. */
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

    /** Marks bytes above 9, which reach their high bit when 0x76 is added. A carry only spoils later bytes. */
    static long nonDigits(long digits) {
        return ((digits + 0x7676767676767676L) | digits) & Words.HIGH_BITS;
    }
}
