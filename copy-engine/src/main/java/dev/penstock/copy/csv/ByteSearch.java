package dev.penstock.copy.csv;

import dev.penstock.store.columns.Bytes;
import java.util.Arrays;

/**
 * Searches for control characters and a few chosen bytes, eight bytes at a time (SWAR).
 *
 * <p>XOR with a wanted byte leaves zero where it occurs. Adding 0x7F to the low seven bits of each byte then sets the
 * high bit of all the others, with no carry between bytes. A second wanted byte is free if it is punctuation such as a
 * quote: an XOR swaps it with the space, so the one test for "at most 0x20" finds it along with the control characters.
 */
final class ByteSearch {
    /** The number of bytes that one call of {@link #marks} covers. */
    static final int BLOCK = Long.SIZE;

    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7F * ONES;
    private static final long HIGH_BITS = ~LOW_BITS;
    /** Multiplying by this gathers the eight high bits in the top byte. */
    private static final long GATHER = 0x0002040810204081L;

    private final long swapWithSpace;
    /** Adding this sets the high bit of each byte above the controls, and above the swapped byte if there is one. */
    private final long aboveControls;

    private final long ascii;
    /** The other wanted bytes, each repeated across a word. Each costs an extra test. */
    private final long[] further;

    /** Any of the wanted bytes may be {@link CsvDialect#NONE}. */
    ByteSearch(int... wanted) {
        int punctuation = 0;
        int other = 0;
        long[] rest = new long[wanted.length];
        int restCount = 0;
        for (int value : wanted) {
            if (punctuation == 0 && value >= ' ' && value <= '?') {
                punctuation = value;
            } else if (other == 0 && value >= 0 && value != CsvDialect.NONE) {
                other = value;
            } else if (value != CsvDialect.NONE) {
                rest[restCount++] = (value & 0xFF) * ONES;
            }
        }
        this.swapWithSpace = (punctuation & 0x1F) * ONES;
        this.aboveControls = (0x80 - ' ' - (punctuation == 0 ? 0 : 1)) * ONES;
        this.ascii = other * ONES;
        this.further = Arrays.copyOf(rest, restCount);
    }

    /** A bitmask of the 64 bytes from {@code at}, set for each wanted byte or control character. */
    long marks(byte[] bytes, int at) {
        long marks = 0;
        for (int word = 0; word < BLOCK; word += Long.BYTES) {
            marks |= gather(hits(Bytes.getLong(bytes, at + word))) << word;
        }
        return further.length == 0 ? marks : marks | furtherMarks(bytes, at);
    }

    /** The position of the next wanted byte or control character; {@code end} or beyond if there is none. */
    int next(byte[] bytes, int from, int end) {
        for (int at = from; at < end; at += Long.BYTES) {
            long word = Bytes.getLong(bytes, at);
            long hits = further.length == 0 ? hits(word) : hits(word) | furtherHits(word);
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
            long others = others(Bytes.getLong(bytes, at - 8), pattern)
                    & others(Bytes.getLong(bytes, at - 16), pattern)
                    & others(Bytes.getLong(bytes, at - 24), pattern)
                    & others(Bytes.getLong(bytes, at - 32), pattern);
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

    /**
     * The first position after {@code from} that holds this ASCII byte and follows a digit; {@code end} or beyond if
     * none.
     */
    static int afterDigit(byte[] bytes, int from, int end, int wanted) {
        long pattern = wanted * ONES;
        for (int at = from; at < end; at += Long.BYTES) {
            long word = Bytes.getLong(bytes, at);
            long notDigits = (((word & LOW_BITS) ^ ('0' * ONES)) + (0x80 - 10) * ONES) | word;
            long hits = ~(notDigits | others(Bytes.getLong(bytes, at + 1), pattern)) & HIGH_BITS;
            if (hits != 0) {
                return at + 1 + (Long.numberOfTrailingZeros(hits) >>> 3);
            }
        }
        return end;
    }

    private long hits(long word) {
        long low = word & LOW_BITS;
        long others = ((low ^ ascii) + LOW_BITS) & ((low ^ swapWithSpace) + aboveControls);
        return ~(others | word) & HIGH_BITS;
    }

    private long furtherMarks(byte[] bytes, int at) {
        long marks = 0;
        for (int word = 0; word < BLOCK; word += Long.BYTES) {
            marks |= gather(furtherHits(Bytes.getLong(bytes, at + word))) << word;
        }
        return marks;
    }

    private long furtherHits(long word) {
        long others = -1;
        for (long pattern : further) {
            others &= others(word, pattern);
        }
        return ~others & HIGH_BITS;
    }

    /** Sets the high bit of each byte that differs from the pattern's. */
    private static long others(long word, long pattern) {
        long difference = word ^ pattern;
        return ((difference & LOW_BITS) + LOW_BITS) | difference;
    }

    private static long gather(long highBits) {
        return (highBits * GATHER) >>> 56;
    }
}
