package dev.penstock.copy.json;

/** Tests eight bytes at once. A result has the high bit set in each byte that passes. */
final class Marks {
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7F * ONES;
    private static final long HIGH_BITS = ~LOW_BITS;

    private Marks() {}

    /** The index of the first marked byte. */
    static int first(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    static long equalTo(long word, char ascii) {
        return ~((((word & LOW_BITS) ^ (ascii * ONES)) + LOW_BITS) | word) & HIGH_BITS;
    }

    /** The six neighbours {@code [\]} and <code>{|}</code>. */
    static long bracketsAndBackslashes(long word) {
        long folded = (word & LOW_BITS) | (0x20 * ONES);
        return (folded + (0x80 - '{') * ONES) & ~((folded + (0x7F - '}') * ONES) | word) & HIGH_BITS;
    }

    /**
     * Quotes, backslashes, control characters and all that is not ASCII; only the first mark is exact. The XOR moves the
     * quote next to the controls, so that one subtraction finds both.
     */
    static long notPlainText(long word) {
        return (((word ^ (0x02 * ONES)) - 0x21 * ONES) | ((word ^ ('\\' * ONES)) - ONES) | word) & HIGH_BITS;
    }

    /** Quotes, backslashes and control characters; only the first mark is exact. */
    static long notText(long word) {
        return notPlainText(word) & ~word;
    }

    /** Only the first mark is exact. */
    static long notDigits(long word) {
        return ((word + (0x7F - '9') * ONES) | (word - '0' * ONES)) & HIGH_BITS;
    }
}
