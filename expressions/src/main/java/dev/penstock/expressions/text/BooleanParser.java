package dev.penstock.expressions.text;

import java.util.Arrays;
import java.util.List;

/** Parses a boolean: {@code true t yes y on 1} or {@code false f no n off 0}, case-insensitively. */
public final class BooleanParser {
    private static final int MAX_LENGTH = 5;

    // A perfect hash table keyed by length and first character, so parsing is one look-up and one comparison, with no
    // branch on the value.
    private static final long[] LITERALS = new long[(MAX_LENGTH + 1) * 32];
    private static final boolean[] VALUES = new boolean[LITERALS.length];

    static {
        Arrays.fill(LITERALS, -1);
        define(true, List.of("true", "t", "yes", "y", "on", "1"));
        define(false, List.of("false", "f", "no", "n", "off", "0"));
    }

    private BooleanParser() {}

    public static boolean parse(byte[] bytes, int from, int to) {
        int slot = find(bytes, from, to);
        return VALUES[slot >= 0 ? slot : findTrimmed(bytes, from, to)];
    }

    private static int find(byte[] bytes, int from, int to) {
        int length = to - from;
        if (length > MAX_LENGTH) {
            return -1;
        }
        long word = Swar.first(Swar.lowerCase(Swar.read(bytes, from)), length);
        int slot = slot(word, length);
        return LITERALS[slot] == word ? slot : -1;
    }

    private static int findTrimmed(byte[] bytes, int from, int to) {
        int start = Whitespace.start(bytes, from, to);
        int slot = find(bytes, start, Whitespace.end(bytes, start, to));
        if (slot < 0) {
            String advice = start == to
                    ? BadValueException.EMPTY
                    : "A boolean is true, t, yes, y, on or 1, or false, f, no, n, off or 0;"
                            + " correct it, or list it in NULL_IF.";
            throw new BadValueException(
                    "100037",
                    "22018",
                    "Boolean value " + BadValueException.quote(bytes, from, to) + " is not recognized. " + advice);
        }
        return slot;
    }

    private static int slot(long word, int length) {
        return length * 32 + (int) (word & 31);
    }

    private static void define(boolean value, List<String> literals) {
        for (String literal : literals) {
            long word = Swar.of(literal);
            int slot = slot(word, literal.length());
            LITERALS[slot] = word;
            VALUES[slot] = value;
        }
    }
}
