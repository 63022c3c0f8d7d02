package dev.penstock.copy.csv;

import dev.penstock.store.columns.Bytes;

/**
 * Finds bytes eight at a time.
 *
 * <p>XOR with the wanted byte leaves zero where it stands. Adding 0x7F to the low seven bits of each byte then sets
 * the high bit of all the others, and no carry crosses into a neighbour. Tests for several bytes are ANDed.
 */
final class ByteSearch {
    /** {@link #marks} covers so many bytes. */
    static final int BLOCK = Long.SIZE;

    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7F * ONES;
    private static final long HIGH_BITS = ~LOW_BITS;
    /** Adding this sets the high bit of all but the control characters up to CR. */
    private static final long ABOVE_LINE_BREAKS = (0x80 - ('\r' + 1)) * ONES;
    /** Multiplying by this gathers the eight high bits in the top byte. */
    private static final long GATHER = 0x0002040810204081L;

    private final long first;
    private final long second;
    /** All ones, unless a wanted byte is itself beyond ASCII. */
    private final long ruleOutNonAscii;

    /** Looks for two bytes, either of which may be {@link Dialect#NONE}, and for line breaks. It may find others too. */
    ByteSearch(int first, int second) {
        this.first = (first & 0x7F) * ONES;
        this.second = (second & 0x7F) * ONES;
        this.ruleOutNonAscii = first < 0 || second < 0 ? 0 : -1;
    }

    /** A bit for each of the 64 bytes from here that may be wanted. */
    long marks(byte[] bytes, int at) {
        long marks = 0;
        for (int word = 0; word < BLOCK; word += Long.BYTES) {
            marks |= ((hits(Bytes.getLong(bytes, at + word)) * GATHER) >>> 56) << word;
        }
        return marks;
    }

    /** The next position that may hold a wanted byte; {@code end} or beyond if there is none. */
    int next(byte[] bytes, int from, int end) {
        for (int at = from; at < end; at += Long.BYTES) {
            long hits = hits(Bytes.getLong(bytes, at));
            if (hits != 0) {
                return at + (Long.numberOfTrailingZeros(hits) >>> 3);
            }
        }
        return end;
    }

    /** The last position before {@code end} that holds exactly this ASCII byte, or {@code from - 1}. */
    static int last(byte[] bytes, int from, int end, int wanted) {
        long pattern = wanted * ONES;
        int at = end;
        while (at - 4 * Long.BYTES >= from) {
            long others = others(bytes, at - 8, pattern)
                    & others(bytes, at - 16, pattern)
                    & others(bytes, at - 24, pattern)
                    & others(bytes, at - 32, pattern);
            if ((others & HIGH_BITS) != HIGH_BITS) {
                break;
            }
            at -= 4 * Long.BYTES;
        }
        do {
            at--;
        } while (at >= from && bytes[at] != wanted);
        return at;
    }

    private static long others(byte[] bytes, int at, long pattern) {
        long difference = Bytes.getLong(bytes, at) ^ pattern;
        return ((difference & LOW_BITS) + LOW_BITS) | difference;
    }

    private long hits(long word) {
        long low = word & LOW_BITS;
        long others = ((low ^ first) + LOW_BITS) & ((low ^ second) + LOW_BITS) & (low + ABOVE_LINE_BREAKS);
        return ~(others | (word & ruleOutNonAscii)) & HIGH_BITS;
    }
}
