package dev.penstock.copy.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.store.columns.Bytes;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A hash table from a parent object's {@link PathNode} and a key's bytes to the key's node. The parser uses it when the
 * predicted key does not match.
 */
final class KeyTable {
    /** The most new paths (keys, objects and arrays) that one record may add, since each takes memory. */
    static final int MAX_PER_RECORD = 1_000_000;

    /** The table is cleared above this size, because keys that are really data, such as ids, never repeat. */
    private static final int MAX_KEPT = 1 << 15;

    private static final int FIRST_CAPACITY = 64;

    private record Key(PathNode object, byte[] bytes, int from, int to, int hash, PathNode node) {
        /** Compares whole words, since keys are too short for the library's comparison to pay. */
        boolean is(byte[] other, int otherFrom, int otherTo) {
            int length = to - from;
            long difference = length ^ (otherTo - otherFrom);
            for (int at = 0; at < length && difference == 0; at += Long.BYTES) {
                difference = (Bytes.getLong(bytes, from + at) ^ Bytes.getLong(other, otherFrom + at))
                        & PathNode.mask(length - at);
            }
            return difference == 0;
        }
    }

    private final JsonProjection projection;
    /** Random, so that a file cannot be crafted to cause hash collisions. */
    private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

    private @Nullable Key[] table = new Key[FIRST_CAPACITY];
    private int count;
    private int countBeforeRecord;
    private PathNode root;

    final NameMatches names = new NameMatches();

    KeyTable(JsonProjection projection) {
        this.projection = projection;
        this.root = new PathNode(projection.root);
    }

    /** Starts a record, and returns the root node. */
    PathNode startRecord() {
        if (count > MAX_KEPT) {
            forget();
        }
        countBeforeRecord = count;
        return root;
    }

    void forget() {
        table = new Key[FIRST_CAPACITY];
        count = 0;
        root = new PathNode(projection.root);
    }

    /** Gets or creates a node's {@link PathNode#opening}, for the object or array at position {@code at}. */
    PathNode openingOf(PathNode parent, int at) {
        if (parent.opening == null) {
            parent.opening = new PathNode(null);
            countOneMore(at);
        }
        return parent.opening;
    }

    /**
     * Gets or creates the node for an unescaped key. The bytes are retained, and must be padded. {@code at} is the
     * key's position, for errors.
     */
    PathNode find(PathNode object, byte[] bytes, int from, int to, int at) {
        int hash = hash(object, bytes, from, to);
        int index = hash & (table.length - 1);
        for (Key key = table[index]; key != null; key = table[index]) {
            if (key.hash == hash && key.object.equals(object) && key.is(bytes, from, to)) {
                return key.node;
            }
            index = (index + 1) & (table.length - 1);
        }
        PathNode node = object.wanted == null
                ? new PathNode(null)
                : select(object, object.wanted, new String(bytes, from, to - from, UTF_8));
        table[index] = new Key(object, bytes, from, to, hash, node);
        countOneMore(at);
        if (count * 2 > table.length) {
            grow();
        }
        return node;
    }

    private void countOneMore(int at) {
        if (++count - countBeforeRecord > MAX_PER_RECORD) {
            throw new JsonSyntaxException(JsonSyntaxException.Kind.TOO_MANY_KEYS, at);
        }
    }

    private PathNode select(PathNode object, JsonProjection.Node wanted, String key) {
        PathNode node = new PathNode(wanted.keys.get(key));
        if (object.equals(root) && projection.hasNames()) {
            node.caseInsensitiveSlot = projection.caseInsensitiveSlot(key);
            int slot = node.wanted != null && node.wanted.named ? node.slot : node.caseInsensitiveSlot;
            if (slot == JsonProjection.NO_SLOT) {
                names.addOther(key);
            } else {
                names.addMatch(projection.fieldOf(slot));
            }
        }
        return node;
    }

    private int hash(PathNode object, byte[] bytes, int from, int to) {
        long hash = object.hashCode();
        for (int at = from; at < to; at += Long.BYTES) {
            long mixed = hash ^ (Bytes.getLong(bytes, at) & PathNode.mask(to - at));
            hash = (mixed * multiplier) ^ Math.multiplyHigh(mixed, multiplier);
        }
        return Long.hashCode(hash);
    }

    private void grow() {
        @Nullable Key[] larger = new Key[table.length * 2];
        for (Key key : table) {
            if (key != null) {
                int index = key.hash & (larger.length - 1);
                while (larger[index] != null) {
                    index = (index + 1) & (larger.length - 1);
                }
                larger[index] = key;
            }
        }
        table = larger;
    }
}
