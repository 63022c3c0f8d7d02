package dev.penstock.expressions.text;

import java.util.Arrays;
import java.util.List;

/** Text to a boolean: {@code true t yes y on 1} or {@code false f no n off 0}, in any case. */
public final class Booleans {
    private static final int LONGEST = 5;

    // A spelling is told by its length and first character, so one look-up and one comparison read any of them,
    // with no branch on whether it is true or false.
    private static final long[] SPELLINGS = new long[(LONGEST + 1) * 32];
    private static final boolean[] MEANINGS = new boolean[SPELLINGS.length];

    static {
        Arrays.fill(SPELLINGS, -1);
        define(true, List.of("true", "t", "yes", "y", "on", "1"));
        define(false, List.of("false", "f", "no", "n", "off", "0"));
    }

    private Booleans() {}

    public static boolean parse(byte[] bytes, int from, int to) {
        int slot = find(bytes, from, to);
        return MEANINGS[slot >= 0 ? slot : findBetweenBlanks(bytes, from, to)];
    }

    private static int find(byte[] bytes, int from, int to) {
        int length = to - from;
        if (length > LONGEST) {
            return -1;
        }
        long word = Words.first(Words.lowerCase(Words.read(bytes, from)), length);
        int slot = slot(word, length);
        return SPELLINGS[slot] == word ? slot : -1;
    }

    private static int findBetweenBlanks(byte[] bytes, int from, int to) {
        int start = Blanks.start(bytes, from, to);
        int slot = find(bytes, start, Blanks.end(bytes, start, to));
        if (slot < 0) {
            String advice = start == to
                    ? BadValue.EMPTY
                    : "A boolean is true, t, yes, y, on or 1, or false, f, no, n, off or 0;"
                            + " correct it, or list it in NULL_IF.";
            throw new BadValue(
                    "100037",
                    "22018",
                    "Boolean value " + BadValue.quote(bytes, from, to) + " is not recognized. " + advice);
        }
        return slot;
    }

    private static int slot(long word, int length) {
        return length * 32 + (int) (word & 31);
    }

    private static void define(boolean meaning, List<String> spellings) {
        for (String spelling : spellings) {
            long word = Words.of(spelling);
            int slot = slot(word, spelling.length());
            SPELLINGS[slot] = word;
            MEANINGS[slot] = meaning;
        }
    }
}
