package dev.penstock.copy.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.store.columns.Bytes;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The keys met so far, by their object's place and their bytes, for when the expected key does not come. */
final class KnownKeys {
    /** A record may add so many keys, objects and arrays at new paths, each of which takes memory until it ends. */
    static final int MAX_IN_A_RECORD = 1_000_000;

    /** Where keys are data, they never repeat, and so are not kept for ever. */
    private static final int MAX_KEPT = 1 << 15;

    private static final int FIRST_CAPACITY = 64;

    private record Key(Member object, byte[] bytes, int from, int to, int hash, Member member) {}

    private final Selection selection;
    /** Random, so that no file can be made of keys that collide. */
    private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

    private @Nullable Key[] table = new Key[FIRST_CAPACITY];
    private int count;
    private int countBeforeRecord;
    private Member root;

    final NameMatches names = new NameMatches();

    KnownKeys(Selection selection) {
        this.selection = selection;
        this.root = new Member(selection.root);
    }

    /** The place of a whole document. */
    Member startRecord() {
        if (count > MAX_KEPT) {
            forget();
        }
        countBeforeRecord = count;
        return root;
    }

    void forget() {
        table = new Key[FIRST_CAPACITY];
        count = 0;
        root = new Member(selection.root);
    }

    /** The {@link Member#opening} of a place, for the object or array at this position. */
    Member openingOf(Member place, int at) {
        if (place.opening == null) {
            place.opening = new Member(null);
            countOneMore(at);
        }
        return place.opening;
    }

    /** The place of an unescaped key, whose bytes must last and be padded. The key is spelt at {@code at}. */
    Member find(Member object, byte[] bytes, int from, int to, int at) {
        int hash = hash(object, bytes, from, to);
        int index = hash & (table.length - 1);
        for (Key key = table[index]; key != null; key = table[index]) {
            if (key.hash == hash
                    && key.object.equals(object)
                    && Arrays.equals(key.bytes, key.from, key.to, bytes, from, to)) {
                return key.member;
            }
            index = (index + 1) & (table.length - 1);
        }
        Member member = object.wanted == null
                ? new Member(null)
                : select(object, object.wanted, new String(bytes, from, to - from, UTF_8));
        table[index] = new Key(object, bytes, from, to, hash, member);
        countOneMore(at);
        if (count * 2 > table.length) {
            grow();
        }
        return member;
    }

    private void countOneMore(int at) {
        if (++count - countBeforeRecord > MAX_IN_A_RECORD) {
            throw new Malformed(Malformed.Kind.TOO_MANY_KEYS, at);
        }
    }

    private Member select(Member object, Selection.Node wanted, String key) {
        Member member = new Member(wanted.keys.get(key));
        if (object.equals(root) && selection.hasNames()) {
            member.slotOfAnyCase = selection.slotOfAnyCase(key);
            int slot = member.wanted != null && member.wanted.named ? member.slot : member.slotOfAnyCase;
            if (slot == Selection.NO_SLOT) {
                names.addOther(key);
            } else {
                names.addMatch(selection.fieldOf(slot));
            }
        }
        return member;
    }

    private int hash(Member object, byte[] bytes, int from, int to) {
        long hash = object.hashCode();
        for (int at = from; at < to; at += Long.BYTES) {
            long mixed = hash ^ (Bytes.getLong(bytes, at) & Member.mask(to - at));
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
