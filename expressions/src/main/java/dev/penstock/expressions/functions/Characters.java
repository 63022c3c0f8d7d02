package dev.penstock.expressions.functions;

import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.columns.Bytes;
import java.util.Arrays;

/** Counts, skips and searches characters in valid UTF-8. The arrays need no padding. */
final class Characters {
    private static final long ONES = 0x0101010101010101L;

    /** A search for a longer needle can take minutes, so it checks for cancellation. */
    private static final int MAX_UNCHECKED_NEEDLE = 64;

    private Characters() {}

    static int count(byte[] text, int from, int to) {
        int count = 0;
        for (int at = from; at < to; at++) {
            count += isContinuation(text[at]) ? 0 : 1;
        }
        return count;
    }

    /** The offset {@code count} characters after {@code from}, or the end if the text is shorter. */
    static int skip(byte[] text, int from, int to, long count) {
        int at = from;
        for (long skipped = 0; skipped < count && at < to; skipped++) {
            at = next(text, at, to);
        }
        return at;
    }

    static int next(byte[] text, int from, int to) {
        int at = from + 1;
        while (at < to && isContinuation(text[at])) {
            at++;
        }
        return at;
    }

    static int previous(byte[] text, int from, int to) {
        int at = to - 1;
        while (at > from && isContinuation(text[at])) {
            at--;
        }
        return at;
    }

    /** The offset of the first occurrence of a needle, which must not be empty, or -1. */
    static int find(byte[] text, int from, int to, byte[] needle, int needleFrom, int needleTo) {
        int length = needleTo - needleFrom;
        int limit = to - length + 1;
        byte first = needle[needleFrom];
        for (int at = findByte(text, from, limit, first); at < limit; at = findByte(text, at + 1, limit, first)) {
            if (length > MAX_UNCHECKED_NEEDLE) {
                Cancellation.check();
            }
            if (length == 1 || Arrays.equals(text, at, at + length, needle, needleFrom, needleTo)) {
                return at;
            }
        }
        return -1;
    }

    /** Finds a byte, eight at a time. A result at or past the limit means that there is none. */
    private static int findByte(byte[] text, int from, int limit, byte wanted) {
        long pattern = (wanted & 0xFF) * ONES;
        int at = from;
        for (; at < limit && at + Long.BYTES <= text.length; at += Long.BYTES) {
            long word = Bytes.getLong(text, at) ^ pattern;
            long matches = (word - ONES) & ~word & (ONES << 7);
            if (matches != 0) {
                return at + (Long.numberOfTrailingZeros(matches) >>> 3);
            }
        }
        while (at < limit && text[at] != wanted) {
            at++;
        }
        return at;
    }

    private static boolean isContinuation(byte value) {
        return (value & 0xC0) == 0x80;
    }
}
