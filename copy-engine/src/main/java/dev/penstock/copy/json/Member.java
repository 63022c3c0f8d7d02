package dev.penstock.copy.json;

import dev.penstock.store.columns.Bytes;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A place at which documents have had a value: a key of some object, or the elements of some array. It remembers the
 * key that came next, with the exact bytes that led to that key's value, such as {@code , "id": }. Records mostly repeat
 * those, so one comparison passes the comma, the blanks, the key and the colon, all checked before.
 */
final class Member {
    private static final int TWO_WORDS = 2 * Long.BYTES;

    final Selection.@Nullable Node wanted;
    final int slot;
    int slotOfAnyCase = Selection.NO_SLOT;

    /** Where its latest value is. If that is within the open object, its key is a repeat. */
    int valueAt = -1;

    Member follower = this;
    int gapLength;
    /** What the gap adds to {@link Tokens#spacing}. */
    long gapSpacing;

    private int gapAt;
    // Until a gap is known, nothing masks to this.
    private long firstWord = 1;
    private long firstMask;
    private long secondWord;
    private long secondMask;

    /** Stands before the first key of an object in this place. Its gap starts with the brace. */
    @Nullable
    Member opening;

    private @Nullable Member anyElement;
    private @Nullable Map<Integer, Member> wantedElements;

    Member(Selection.@Nullable Node wanted) {
        this.wanted = wanted;
        this.slot = wanted == null ? Selection.NO_SLOT : wanted.slot;
    }

    /** The place of an element of an array in this place. */
    Member element(int index) {
        if (wanted != null && !wanted.indexes.isEmpty() && wanted.indexes.containsKey(index)) {
            wantedElements = wantedElements == null ? new HashMap<>() : wantedElements;
            return wantedElements.computeIfAbsent(index, unused -> new Member(wanted.indexes.get(index)));
        }
        if (anyElement == null) {
            anyElement = new Member(null);
        }
        return anyElement;
    }

    boolean gapIsAt(byte[] bytes, int at) {
        return (Bytes.getLong(bytes, at) & firstMask) == firstWord
                && (Bytes.getLong(bytes, at + Long.BYTES) & secondMask) == secondWord
                && (gapLength <= TWO_WORDS || restOfGapIsAt(bytes, at));
    }

    void expect(Member next, byte[] bytes, int from, int to, long spacing) {
        follower = next;
        gapAt = from;
        gapLength = to - from;
        gapSpacing = spacing;
        firstMask = mask(gapLength);
        firstWord = Bytes.getLong(bytes, from) & firstMask;
        secondMask = mask(gapLength - Long.BYTES);
        secondWord = Bytes.getLong(bytes, from + Long.BYTES) & secondMask;
    }

    private boolean restOfGapIsAt(byte[] bytes, int at) {
        int last = gapLength - Long.BYTES;
        for (int offset = TWO_WORDS; offset < last; offset += Long.BYTES) {
            if (Bytes.getLong(bytes, at + offset) != Bytes.getLong(bytes, gapAt + offset)) {
                return false;
            }
        }
        return Bytes.getLong(bytes, at + last) == Bytes.getLong(bytes, gapAt + last);
    }

    /** Keeps so many of a word's first bytes. */
    static long mask(int count) {
        return count >= Long.BYTES ? -1 : ~(-1L << (Math.max(count, 0) * Byte.SIZE));
    }
}
