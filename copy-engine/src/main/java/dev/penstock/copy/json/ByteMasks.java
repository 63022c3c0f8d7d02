package dev.penstock.copy.json;

/** Classifies eight bytes at once (SWAR). Each result has the high bit set in every byte that matches. */
final class ByteMasks {
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7F * ONES;
    private static final long HIGH_BITS = ~LOW_BITS;

    private ByteMasks() {}

    /** The index of the first marked byte. */
    static int first(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    static long equalTo(long word, char ascii) {
        return ~((((word & LOW_BITS) ^ (ascii * ONES)) + LOW_BITS) | word) & HIGH_BITS;
    }

    /**
     * Marks {@code [}, {@code \}, {@code ]} and the three bytes that differ from them by 0x20: the braces and the bar.
     */
    static long bracketsAndBackslashes(long word) {
        long folded = (word & LOW_BITS) | (0x20 * ONES);
        return (folded + (0x80 - '{') * ONES) & ~((folded + (0x7F - '}') * ONES) | word) & HIGH_BITS;
    }

    /**
     * Marks quotes, backslashes, control characters and non-ASCII bytes. Borrows can corrupt later bytes, so use only
     * the lowest set bit. The XOR moves the quote next to the control characters, so that one subtraction finds both.
     */
    static long notPlainText(long word) {
        return (((word ^ (0x02 * ONES)) - 0x21 * ONES) | ((word ^ ('\\' * ONES)) - ONES) | word) & HIGH_BITS;
    }

    /** Marks quotes, backslashes and control characters. As in {@link #notPlainText}, use only the lowest set bit. */
    static long notText(long word) {
        return notPlainText(word) & ~word;
    }

    /** Marks each non-digit byte. Borrows can corrupt later bytes, so use only the lowest set bit. */
    static long notDigits(long word) {
        return ((word + (0x7F - '9') * ONES) | (word - '0' * ONES)) & HIGH_BITS;
    }
}
