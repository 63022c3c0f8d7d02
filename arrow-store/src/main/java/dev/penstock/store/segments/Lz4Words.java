package dev.penstock.store.segments;

import dev.penstock.store.columns.Bytes;
import java.util.Arrays;

/**
 * Writes a standard LZ4 block for a buffer of 8-byte or 16-byte numbers, in under half of the library's time.
 *
 * <p>The library tries a match at every byte, and on numbers mispredicts a branch for nearly each. Here a number is
 * either one seen before, or new low bytes under the previous number's high bytes; a column tends to keep to one kind.
 * Each becomes one LZ4 sequence: a token with both lengths, the new bytes, and the distance back to the match.
 */
final class Lz4Words {
    private static final int SLOT_BITS = 13;
    private static final long MIX = 0x9E3779B97F4A7C15L;
    private static final int SHORTEST_MATCH = 4;

    /** A token and its new bytes are written as one word. */
    private static final int MAX_NEW_BYTES = Long.BYTES - 1;

    /** LZ4 wants a block to end in literals, with no match starting in its last twelve bytes. */
    private static final int LITERAL_TAIL = 2 * Long.BYTES;
    /** The largest count that a token holds; further bytes add to it. */
    private static final int FULL_COUNT = 15;

    /** By a number's hash, the low 16 bits of where it last stood, which is as far back as LZ4 reaches. */
    private final char[] table = new char[1 << SLOT_BITS];

    /** Compresses whole numbers of this width into a target with LZ4's usual room to spare, and gives the block's length. */
    int compress(byte[] source, int from, int length, int width, byte[] target, int offset) {
        char[] lastSeen = table;
        Arrays.fill(lastSeen, (char) 0);
        int maxNewBytes = Math.min(width - SHORTEST_MATCH, MAX_NEW_BYTES);
        int out = offset;
        int unwritten = 0;
        for (int at = width; at < length - LITERAL_TAIL; at += width) {
            long number = Bytes.getLong(source, from + at);
            int slot = (int) ((number * MIX) >>> (Long.SIZE - SLOT_BITS));
            int back = (char) (at - lastSeen[slot]);
            lastSeen[slot] = (char) at;
            boolean seen = Bytes.getLong(source, from + at - back) == number
                    && back != 0
                    && sameHighWord(source, from + at, back, width);
            if (seen && unwritten == at) {
                Bytes.setInt(target, out, (back << Byte.SIZE) | token(0, width));
                out += 1 + Short.BYTES;
                unwritten += width;
                continue;
            }
            long difference = number ^ Bytes.getLong(source, from + at - width);
            int newBytes = seen ? 0 : Long.BYTES - (Long.numberOfLeadingZeros(difference) >>> 3);
            if (newBytes > maxNewBytes || !(seen || sameHighWord(source, from + at, width, width))) {
                continue;
            }
            if (unwritten == at) {
                Bytes.setLong(target, out, (number << Byte.SIZE) | token(newBytes, width - newBytes));
                out += 1 + newBytes;
            } else {
                out = writeLiterals(source, from + unwritten, at + newBytes - unwritten, width - newBytes, target, out);
            }
            Bytes.setShort(target, out, (short) (seen ? back : width));
            out += Short.BYTES;
            unwritten = at + width;
        }
        return writeLiterals(source, from + unwritten, length - unwritten, SHORTEST_MATCH, target, out) - offset;
    }

    private static boolean sameHighWord(byte[] source, int at, int back, int width) {
        return width == Long.BYTES
                || Bytes.getLong(source, at + Long.BYTES) == Bytes.getLong(source, at + Long.BYTES - back);
    }

    private static int token(int literals, int matchBytes) {
        return (literals << 4) | (matchBytes - SHORTEST_MATCH);
    }

    /** Writes a token and any number of literals, and gives the position after them. */
    private static int writeLiterals(byte[] source, int from, int count, int matchBytes, byte[] target, int offset) {
        int out = offset;
        target[out++] = (byte) token(Math.min(count, FULL_COUNT), matchBytes);
        for (int rest = count - FULL_COUNT; rest >= 0; rest -= 0xFF) {
            target[out++] = (byte) Math.min(rest, 0xFF);
        }
        System.arraycopy(source, from, target, out, count);
        return out + count;
    }
}
