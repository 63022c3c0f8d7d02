package dev.penstock.store.columns;

import java.util.Arrays;

/**
 * A hash table for dictionary encoding: it gives each distinct byte string a small code, in order of first appearance.
 *
 * <p>A string's key is its length and its first 32 bytes as four words, masked past its end. Hashing and comparing
 * keys takes the same few instructions whatever the length, so the branch predictor has nothing to miss.
 */
public final class Dictionary {
    /** Codes are stored as Arrow's signed 16-bit indexes. */
    public static final int CAPACITY = Short.MAX_VALUE;

    private static final int KEY_WORDS = 5;
    private static final int FIRST_SLOTS = 16;
    private static final long MIX = 0x9E3779B97F4A7C15L;
    private static final long[] MASKS = masksByLength();

    private final ByteStrings strings = new ByteStrings();
    private long[] keys = new long[0];
    /** A code plus one, or zero for a free slot. At most a quarter are taken, so a probe rarely steps on. */
    private char[] slots = new char[FIRST_SLOTS];

    private long edition;

    /**
     * The length of the longest string. Up to two words, a lookup can skip the other two, since a longer string differs
     * in length.
     */
    private int longest;

    public ByteStrings strings() {
        return strings;
    }

    public int size() {
        return strings.size();
    }

    public long byteSize() {
        return strings.dataBytes() + (long) size() * (KEY_WORDS + 2) * Long.BYTES;
    }

    /** The string's code. The caller keeps the dictionary within {@link #CAPACITY}. */
    public int codeOf(byte[] bytes, int from, int to) {
        if (from + ByteStrings.SHORT > bytes.length) {
            return codeOf(Arrays.copyOfRange(bytes, from, from + ByteStrings.SHORT), 0, to - from);
        }
        int code = find(bytes, from, to);
        if (code >= 0) {
            return code;
        }
        strings.append(bytes, from, to);
        longest = Math.max(longest, to - from);
        return remember(
                word(bytes, from, to, 0),
                word(bytes, from, to, 1),
                word(bytes, from, to, 2),
                word(bytes, from, to, 3),
                rest(bytes, from, to));
    }

    /** The string's code, or -1. The array must hold {@link ByteStrings#SHORT} bytes from its start. */
    int find(byte[] bytes, int from, int to) {
        long first = word(bytes, from, to, 0);
        long second = word(bytes, from, to, 1);
        if (longest <= 2 * Long.BYTES) {
            return probe(bytes, from, to, first, second, 0, 0, to - from);
        }
        return probe(
                bytes,
                from,
                to,
                first,
                second,
                word(bytes, from, to, 2),
                word(bytes, from, to, 3),
                rest(bytes, from, to));
    }

    private int probe(byte[] bytes, int from, int to, long first, long second, long third, long fourth, long rest) {
        int slot = hash(first, second, third, fourth, rest);
        int code = slots[slot & (slots.length - 1)] - 1;
        while (code >= 0
                && !(hasKey(code, first, second, third, fourth, rest) && (rest >= 0 || holds(code, bytes, from, to)))) {
            code = slots[++slot & (slots.length - 1)] - 1;
        }
        return code;
    }

    /** A counter that rises each time the dictionary is cleared, which invalidates its codes. */
    long edition() {
        return edition;
    }

    void clear() {
        edition++;
        longest = 0;
        strings.truncate(0);
        Arrays.fill(slots, (char) 0);
    }

    private static long word(byte[] bytes, int from, int to, int index) {
        return Bytes.getLong(bytes, from + index * Long.BYTES)
                & MASKS[Math.min(to - from, ByteStrings.SHORT) * 4 + index];
    }

    private static long rest(byte[] bytes, int from, int to) {
        return to - from <= ByteStrings.SHORT ? to - from : hashTail(bytes, from, to);
    }

    private boolean hasKey(int code, long first, long second, long third, long fourth, long rest) {
        int key = code * KEY_WORDS;
        return ((keys[key] ^ first)
                        | (keys[key + 1] ^ second)
                        | (keys[key + 2] ^ third)
                        | (keys[key + 3] ^ fourth)
                        | (keys[key + 4] ^ rest))
                == 0;
    }

    private boolean holds(int code, byte[] bytes, int from, int to) {
        return Arrays.equals(strings.data(), strings.start(code), strings.end(code), bytes, from, to);
    }

    private int remember(long first, long second, long third, long fourth, long rest) {
        int code = size() - 1;
        int key = code * KEY_WORDS;
        if (key == keys.length) {
            keys = Arrays.copyOf(keys, Math.max(2 * key, KEY_WORDS));
        }
        keys[key] = first;
        keys[key + 1] = second;
        keys[key + 2] = third;
        keys[key + 3] = fourth;
        keys[key + 4] = rest;
        if (size() * 4 > slots.length) {
            slots = new char[slots.length * 4];
            for (int earlier = 0; earlier < code; earlier++) {
                place(earlier);
            }
        }
        place(code);
        return code;
    }

    private void place(int code) {
        int key = code * KEY_WORDS;
        int last = slots.length - 1;
        int slot = hash(keys[key], keys[key + 1], keys[key + 2], keys[key + 3], keys[key + 4]) & last;
        while (slots[slot] != 0) {
            slot = (slot + 1) & last;
        }
        slots[slot] = (char) (code + 1);
    }

    private static int hash(long first, long second, long third, long fourth, long rest) {
        long mixed = (first + Long.rotateLeft(third, 21) + rest) * MIX
                + Long.rotateLeft((second + Long.rotateLeft(fourth, 21)) * MIX, 31);
        return (int) (((mixed ^ (mixed >>> 32)) * MIX) >>> 40);
    }

    /** Always negative, so that it never equals the length of a short string. */
    private static long hashTail(byte[] bytes, int from, int to) {
        long hash = Bytes.getLong(bytes, to - Long.BYTES) + (to - from);
        for (int at = from + ByteStrings.SHORT; at < to - Long.BYTES; at += Long.BYTES) {
            hash = Long.rotateLeft(hash * MIX, 29) + Bytes.getLong(bytes, at);
        }
        return hash * MIX | Long.MIN_VALUE;
    }

    private static long[] masksByLength() {
        long[] masks = new long[(ByteStrings.SHORT + 1) * 4];
        for (int i = 0; i < masks.length; i++) {
            int bytesInWord = i / 4 - i % 4 * Long.BYTES;
            masks[i] = bytesInWord >= Long.BYTES ? -1 : (1L << (Math.max(bytesInWord, 0) * Byte.SIZE)) - 1;
        }
        return masks;
    }
}
