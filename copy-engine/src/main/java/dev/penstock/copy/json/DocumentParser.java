package dev.penstock.copy.json;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Validates JSON documents in a single pass, without recursion, and records where each wanted value is. A value's
 * position goes in its slot: a {@code long} that packs its start, its end and two flags.
 */
final class DocumentParser {
    /** The slot flag for a string that has an escape or a non-ASCII byte. */
    static final long NOT_PLAIN = Long.MIN_VALUE;

    /** The slot flag for a string that has an escape. */
    static final long ESCAPED = 1L << 31;

    final TokenScanner tokens;
    final KeyTable keys;

    /** The start positions of values that a duplicate key has replaced, under ALLOW_DUPLICATE. */
    final BitSet replaced = new BitSet();

    /** The slots of a window's records, one record after another. A missing value's is zero. */
    long[] slots = new long[0];

    private final byte[] bytes;
    private final JsonOptions options;
    private int firstSlot;

    // The stack of open objects and arrays.
    private PathNode[] containers = new PathNode[16];
    private int[] starts = new int[16];
    private int[] indexes = new int[16];

    /** Where {@link #nextKey} found the value. */
    private int valueStart;

    DocumentParser(byte[] bytes, JsonProjection projection, JsonOptions options) {
        this.bytes = bytes;
        this.options = options;
        this.tokens = new TokenScanner(bytes, options);
        this.keys = new KeyTable(projection);
    }

    static int start(long slot) {
        return (int) slot & Integer.MAX_VALUE;
    }

    static int end(long slot) {
        return (int) (slot >>> Integer.SIZE) & Integer.MAX_VALUE;
    }

    /**
     * Parses the document at {@code from} into the empty slots from {@code first} on, and returns its end. Throws
     * {@link JsonSyntaxException}.
     */
    int parse(int from, int first) {
        firstSlot = first;
        PathNode node = keys.startRecord();
        int depth = 0;
        int containerStart = -1;
        int at = from;
        while (true) {
            int start = at;
            byte next = bytes[at];
            if (next == '"') {
                at = tokens.string(at);
                recordSlot(node, start, at, tokens.notPlainAt == start ? marksOfString(start) : 0);
            } else if (Brackets.opens(next)) {
                open(depth++, node, at);
                containerStart = at;
                node = keys.openingOf(node, at);
            } else if (TokenScanner.isWhitespace(next)) {
                at = tokens.whitespace(at);
                continue;
            } else {
                at = tokens.numberOrLiteral(at);
                recordSlot(node, start, at, 0);
            }

            // Closes whatever ends here, and moves on to the next value.
            while (true) {
                if (node.gapIsAt(bytes, at)) {
                    at += node.gapLength;
                    tokens.spacing += node.gapSpacing;
                    node = node.nextSibling;
                    enter(node, at, containerStart);
                    break;
                }
                if (depth == 0) {
                    return at;
                }
                boolean empty = at == containerStart;
                long spacingBefore = tokens.spacing;
                int mark = tokens.whitespace(empty ? at + 1 : at);
                byte opener = bytes[containerStart];
                // In ASCII, each closing bracket is its opening bracket plus two.
                if (bytes[mark] == opener + 2) {
                    at = mark + 1;
                    node = containers[--depth];
                    recordSlot(node, containerStart, at, 0);
                    containerStart = depth == 0 ? -1 : starts[depth - 1];
                    continue;
                }
                if (!empty && bytes[mark++] != ',') {
                    throw new JsonSyntaxException(
                            opener == '{'
                                    ? JsonSyntaxException.Kind.COMMA_OR_BRACE
                                    : JsonSyntaxException.Kind.COMMA_OR_BRACKET,
                            mark - 1);
                }
                if (opener == '[') {
                    node = containers[depth - 1].element(indexes[depth - 1]++);
                    at = mark;
                } else {
                    node = nextKey(containers[depth - 1], node, at, mark, spacingBefore);
                    at = valueStart;
                    enter(node, at, containerStart);
                }
                break;
            }
        }
    }

    private long marksOfString(int start) {
        return tokens.escapedAt == start ? NOT_PLAIN | ESCAPED : NOT_PLAIN;
    }

    private void recordSlot(PathNode node, int start, int end, long marks) {
        long slot = ((long) end << Integer.SIZE) | start | marks;
        if (node.slot != JsonProjection.NO_SLOT) {
            slots[firstSlot + node.slot] = slot;
        }
        if (node.caseInsensitiveSlot != JsonProjection.NO_SLOT) {
            int index = firstSlot + node.caseInsensitiveSlot;
            if (slots[index] != 0) {
                noteConflictingKeys(start(slots[index]), start);
            }
            slots[index] = slot;
        }
    }

    private void noteConflictingKeys(int firstValue, int secondValue) {
        if (tokens.rowError == null) {
            tokens.noteRowError(
                    JsonErrors.conflictingKeys(bytes, firstValue, secondValue), JsonErrors.keyOf(bytes, secondValue));
        }
    }

    private void open(int depth, PathNode node, int at) {
        if (depth >= options.maxNesting()) {
            throw new JsonSyntaxException(JsonSyntaxException.Kind.TOO_DEEP, at);
        }
        if (depth == containers.length) {
            containers = Arrays.copyOf(containers, 2 * depth);
            starts = Arrays.copyOf(starts, 2 * depth);
            indexes = Arrays.copyOf(indexes, 2 * depth);
        }
        containers[depth] = node;
        starts[depth] = at;
        indexes[depth] = 0;
    }

    private void enter(PathNode node, int valueAt, int objectStart) {
        if (node.valueAt > objectStart) {
            repeat(node, valueAt);
        }
        node.valueAt = valueAt;
    }

    private void repeat(PathNode node, int valueAt) {
        if (!options.allowDuplicate()) {
            if (tokens.rowError == null) {
                tokens.noteRowError(JsonErrors.repeatedKey(bytes, valueAt), JsonErrors.keyOf(bytes, valueAt));
            }
            return;
        }
        tokens.spacing++;
        replaced.set(TokenScanner.afterWhitespace(bytes, node.valueAt, valueAt));
        if (node.wanted != null) {
            node.wanted.slotsWithin.forEach(slot -> slots[firstSlot + slot] = 0);
        }
        if (node.caseInsensitiveSlot != JsonProjection.NO_SLOT) {
            slots[firstSlot + node.caseInsensitiveSlot] = 0;
        }
    }

    /** The slow path: parses a key that was not predicted, and predicts it after {@code previous} from now on. */
    private PathNode nextKey(PathNode object, PathNode previous, int gapStart, int from, long spacingBefore) {
        int start = tokens.whitespace(from);
        if (bytes[start] != '"') {
            throw new JsonSyntaxException(JsonSyntaxException.Kind.KEY, start);
        }
        int end = tokens.string(start);
        int colon = tokens.whitespace(end);
        if (bytes[colon] != ':') {
            throw new JsonSyntaxException(JsonSyntaxException.Kind.COLON, colon);
        }
        valueStart = tokens.whitespace(colon + 1);
        if (tokens.rowError != null) {
            // The record is already rejected. Do not cache its keys, or an invalid one would skip validation next time.
            return new PathNode(null);
        }
        PathNode node = find(object, start, end);
        long spacing = tokens.spacing - spacingBefore;
        previous.expect(node, bytes, gapStart, valueStart, spacing + (tokens.escapedAt == start ? 1 : 0));
        return node;
    }

    private PathNode find(PathNode object, int start, int end) {
        if (tokens.escapedAt != start) {
            return keys.find(object, bytes, start + 1, end - 1, start);
        }
        byte[] key = new byte[end - start + Long.BYTES];
        return keys.find(object, key, 0, Escapes.unescape(bytes, start + 1, end - 1, key, 0), start);
    }
}
