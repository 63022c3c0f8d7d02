package dev.penstock.copy.json;

import java.util.Arrays;
import java.util.BitSet;

/** Checks one document after another in a single pass, without recursion, and notes where their wanted values are. */
final class DocumentParser {
    /** In a slot, marks a string with an escape or with more than ASCII. Its start and end take the other bits. */
    static final long UNUSUAL = Long.MIN_VALUE;

    static final long ESCAPED = 1L << 31;

    final Tokens tokens;
    final KnownKeys keys;

    /** Where the values start that a repeat of their key has replaced. */
    final BitSet replaced = new BitSet();

    /** The slots of a window's records, one record after another. A missing value's is zero. */
    long[] slots = new long[0];

    private final byte[] bytes;
    private final JsonOptions options;
    private int firstSlot;

    // The objects and arrays that are open.
    private Member[] containers = new Member[16];
    private int[] starts = new int[16];
    private int[] indexes = new int[16];

    /** Where {@link #nextKey} found the value. */
    private int valueStart;

    DocumentParser(byte[] bytes, Selection selection, JsonOptions options) {
        this.bytes = bytes;
        this.options = options;
        this.tokens = new Tokens(bytes, options);
        this.keys = new KnownKeys(selection);
    }

    static int start(long slot) {
        return (int) slot & Integer.MAX_VALUE;
    }

    static int end(long slot) {
        return (int) (slot >>> Integer.SIZE) & Integer.MAX_VALUE;
    }

    /** Reads the document here into the empty slots from {@code first} on, and gives its end. Throws {@link Malformed}. */
    int parse(int from, int first) {
        firstSlot = first;
        Member member = keys.startRecord();
        int depth = 0;
        int containerStart = -1;
        int at = from;
        while (true) {
            int start = at;
            byte next = bytes[at];
            if (next == '"') {
                at = tokens.string(at);
                note(member, start, at, tokens.unusualAt == start ? marksOfString(start) : 0);
            } else if (Brackets.opens(next)) {
                open(depth++, member, at);
                containerStart = at;
                member = keys.openingOf(member, at);
            } else if (Tokens.isBlank(next)) {
                at = tokens.blanks(at);
                continue;
            } else {
                at = tokens.bareValue(at);
                note(member, start, at, 0);
            }

            // Closes whatever ends here, and moves on to the next value.
            while (true) {
                if (member.gapIsAt(bytes, at)) {
                    at += member.gapLength;
                    tokens.spacing += member.gapSpacing;
                    member = member.follower;
                    enter(member, at, containerStart);
                    break;
                }
                if (depth == 0) {
                    return at;
                }
                boolean empty = at == containerStart;
                int mark = tokens.blanks(empty ? at + 1 : at);
                byte opener = bytes[containerStart];
                // Each closing bracket is two above its opening one.
                if (bytes[mark] == opener + 2) {
                    at = mark + 1;
                    member = containers[--depth];
                    note(member, containerStart, at, 0);
                    containerStart = depth == 0 ? -1 : starts[depth - 1];
                    continue;
                }
                if (!empty && bytes[mark++] != ',') {
                    throw new Malformed(
                            opener == '{' ? Malformed.Kind.COMMA_OR_BRACE : Malformed.Kind.COMMA_OR_BRACKET, mark - 1);
                }
                if (opener == '[') {
                    member = containers[depth - 1].element(indexes[depth - 1]++);
                    at = mark;
                } else {
                    member = nextKey(containers[depth - 1], member, at, mark);
                    at = valueStart;
                    enter(member, at, containerStart);
                }
                break;
            }
        }
    }

    private long marksOfString(int start) {
        return tokens.escapedAt == start ? UNUSUAL | ESCAPED : UNUSUAL;
    }

    private void note(Member member, int start, int end, long marks) {
        long slot = ((long) end << Integer.SIZE) | start | marks;
        if (member.slot != Selection.NO_SLOT) {
            slots[firstSlot + member.slot] = slot;
        }
        if (member.slotOfAnyCase != Selection.NO_SLOT) {
            int index = firstSlot + member.slotOfAnyCase;
            if (slots[index] != 0) {
                noteRivalKeys(start(slots[index]), start);
            }
            slots[index] = slot;
        }
    }

    private void noteRivalKeys(int firstValue, int secondValue) {
        if (tokens.flaw == null) {
            tokens.noteFlaw(JsonFaults.rivalKeys(bytes, firstValue, secondValue), JsonFaults.keyOf(bytes, secondValue));
        }
    }

    private void open(int depth, Member member, int at) {
        if (depth >= options.maxNesting()) {
            throw new Malformed(Malformed.Kind.TOO_DEEP, at);
        }
        if (depth == containers.length) {
            containers = Arrays.copyOf(containers, 2 * depth);
            starts = Arrays.copyOf(starts, 2 * depth);
            indexes = Arrays.copyOf(indexes, 2 * depth);
        }
        containers[depth] = member;
        starts[depth] = at;
        indexes[depth] = 0;
    }

    private void enter(Member member, int valueAt, int objectStart) {
        if (member.valueAt > objectStart) {
            repeat(member, valueAt);
        }
        member.valueAt = valueAt;
    }

    private void repeat(Member member, int valueAt) {
        if (!options.allowDuplicate()) {
            if (tokens.flaw == null) {
                tokens.noteFlaw(JsonFaults.repeatedKey(bytes, valueAt), JsonFaults.keyOf(bytes, valueAt));
            }
            return;
        }
        tokens.spacing++;
        replaced.set(Tokens.afterBlanks(bytes, member.valueAt, valueAt));
        if (member.wanted != null) {
            member.wanted.slotsWithin.forEach(slot -> slots[firstSlot + slot] = 0);
        }
        if (member.slotOfAnyCase != Selection.NO_SLOT) {
            slots[firstSlot + member.slotOfAnyCase] = 0;
        }
    }

    /** Reads a key that was not expected, and expects it from now on. The blanks up to {@code from} are counted. */
    private Member nextKey(Member object, Member previous, int gapStart, int from) {
        int start = tokens.blanks(from);
        if (bytes[start] != '"') {
            throw new Malformed(Malformed.Kind.KEY, start);
        }
        int end = tokens.string(start);
        int colon = tokens.blanks(end);
        if (bytes[colon] != ':') {
            throw new Malformed(Malformed.Kind.COLON, colon);
        }
        valueStart = tokens.blanks(colon + 1);
        if (tokens.flaw != null) {
            // The record is lost, and a flawed key must not pass for a checked one in the next.
            return new Member(null);
        }
        Member member = find(object, start, end);
        long spacing = tokens.spacingOf(gapStart, start) + tokens.spacingOf(end, valueStart);
        previous.expect(member, bytes, gapStart, valueStart, spacing + (tokens.escapedAt == start ? 1 : 0));
        return member;
    }

    private Member find(Member object, int start, int end) {
        if (tokens.escapedAt != start) {
            return keys.find(object, bytes, start + 1, end - 1, start);
        }
        byte[] key = new byte[end - start + Long.BYTES];
        return keys.find(object, key, 0, Escapes.unescape(bytes, start + 1, end - 1, key, 0), start);
    }
}
