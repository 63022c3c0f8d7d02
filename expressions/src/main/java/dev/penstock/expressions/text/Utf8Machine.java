package dev.penstock.expressions.text;

/**
 * The grammar of UTF-8 as a state machine with no branch. A byte's entry in the table holds six bits for each state, and
 * a state is the place of its own six, so a step is one shift. Java shifts by the low six bits of a count alone.
 */
final class Utf8Machine {
    private static final int STATE_BITS = 6;

    // Every step that is not defined leads to 0, and stays there.
    static final int BETWEEN = STATE_BITS;
    private static final int ONE_MORE = 2 * STATE_BITS;
    private static final int TWO_MORE = 3 * STATE_BITS;
    private static final int THREE_MORE = 4 * STATE_BITS;

    // After these leads, a narrower range rules out overlong forms, surrogates and code points past U+10FFFF.
    private static final int AFTER_E0 = 5 * STATE_BITS;
    private static final int AFTER_ED = 6 * STATE_BITS;
    private static final int AFTER_F0 = 7 * STATE_BITS;
    private static final int AFTER_F4 = 8 * STATE_BITS;

    private static final long[] STEPS = new long[256];

    static {
        define(BETWEEN, 0x00, 0x7F, BETWEEN);
        define(BETWEEN, 0xC2, 0xDF, ONE_MORE);
        define(BETWEEN, 0xE0, 0xE0, AFTER_E0);
        define(BETWEEN, 0xE1, 0xEC, TWO_MORE);
        define(BETWEEN, 0xED, 0xED, AFTER_ED);
        define(BETWEEN, 0xEE, 0xEF, TWO_MORE);
        define(BETWEEN, 0xF0, 0xF0, AFTER_F0);
        define(BETWEEN, 0xF1, 0xF3, THREE_MORE);
        define(BETWEEN, 0xF4, 0xF4, AFTER_F4);
        define(ONE_MORE, 0x80, 0xBF, BETWEEN);
        define(TWO_MORE, 0x80, 0xBF, ONE_MORE);
        define(THREE_MORE, 0x80, 0xBF, TWO_MORE);
        define(AFTER_E0, 0xA0, 0xBF, ONE_MORE);
        define(AFTER_ED, 0x80, 0x9F, ONE_MORE);
        define(AFTER_F0, 0x90, 0xBF, TWO_MORE);
        define(AFTER_F4, 0x80, 0x8F, TWO_MORE);
    }

    private Utf8Machine() {}

    static long after(long before, byte[] bytes, int from, int to) {
        long state = before;
        for (int at = from; at < to; at++) {
            state = STEPS[bytes[at] & 0xFF] >>> state;
        }
        return state;
    }

    /** Whether all so far is well-formed, and no character is open. */
    static boolean isBetween(long state) {
        return (state & ((1 << STATE_BITS) - 1)) == BETWEEN;
    }

    private static void define(int state, int lowest, int highest, int next) {
        for (int value = lowest; value <= highest; value++) {
            STEPS[value] |= (long) next << state;
        }
    }
}
