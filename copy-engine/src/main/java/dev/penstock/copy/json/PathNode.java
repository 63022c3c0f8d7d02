package dev.penstock.copy.json;

import dev.penstock.store.columns.Bytes;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A path at which documents have had a value: a key of an object, or the elements of an array. It predicts the next key
 * by remembering the "gap", the exact bytes between this value and the next, such as {@code , "id": }. Records mostly
 * repeat those bytes, so one comparison skips the comma, white space, key and colon, which were validated before.
 */
final class PathNode {
    private static final int TWO_WORDS = 2 * Long.BYTES;

    final JsonProjection.@Nullable Node wanted;
    final int slot;
    int caseInsensitiveSlot = JsonProjection.NO_SLOT;

    /** The position of this path's latest value. If it is inside the object being parsed, the key is a duplicate. */
    int valueAt = -1;

    PathNode nextSibling = this;
    int gapLength;
    /** What the gap adds to {@link TokenScanner#spacing}. */
    long gapSpacing;

    private int gapAt;
    // The gap's first 16 bytes and their masks. The initial values match nothing.
    private long firstWord = 1;
    private long firstMask;
    private long secondWord;
    private long secondMask;

    /** A dummy node that predicts the first key of an object at this path. Its gap starts with the brace. */
    @Nullable
    PathNode opening;

    private @Nullable PathNode anyElement;
    private @Nullable Map<Integer, PathNode> wantedElements;

    PathNode(JsonProjection.@Nullable Node wanted) {
        this.wanted = wanted;
        this.slot = wanted == null ? JsonProjection.NO_SLOT : wanted.slot;
    }

    /** The node for an element of an array at this path. */
    PathNode element(int index) {
        if (wanted != null && !wanted.indexes.isEmpty() && wanted.indexes.containsKey(index)) {
            wantedElements = wantedElements == null ? new HashMap<>() : wantedElements;
            return wantedElements.computeIfAbsent(index, unused -> new PathNode(wanted.indexes.get(index)));
        }
        if (anyElement == null) {
            anyElement = new PathNode(null);
        }
        return anyElement;
    }

    boolean gapIsAt(byte[] bytes, int at) {
        return (Bytes.getLong(bytes, at) & firstMask) == firstWord
                && (Bytes.getLong(bytes, at + Long.BYTES) & secondMask) == secondWord
                && (gapLength <= TWO_WORDS || restOfGapIsAt(bytes, at));
    }

    void expect(PathNode next, byte[] bytes, int from, int to, long spacing) {
        nextSibling = next;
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

    /** A mask for the first {@code count} bytes of a word. */
    static long mask(int count) {
        return count >= Long.BYTES ? -1 : ~(-1L << (Math.max(count, 0) * Byte.SIZE));
    }
}
