package dev.penstock.expressions.text;

/**
 * A branch-free, shift-based DFA that validates UTF-8. Each byte's table entry packs a six-bit next state for every
 * state, and a state is the bit offset of its own field, so a transition is one shift. No mask is needed, because Java
 * uses only the low six bits of a shift count.
 */
final class Utf8Dfa {
    private static final int STATE_BITS = 6;

    // State 0 is the error state: every undefined transition leads to it, and it is never left.
    static final int ACCEPT = STATE_BITS;
    private static final int ONE_MORE = 2 * STATE_BITS;
    private static final int TWO_MORE = 3 * STATE_BITS;
    private static final int THREE_MORE = 4 * STATE_BITS;

    // After these lead bytes, a narrower range rules out overlong forms, surrogates and code points past U+10FFFF.
    private static final int AFTER_E0 = 5 * STATE_BITS;
    private static final int AFTER_ED = 6 * STATE_BITS;
    private static final int AFTER_F0 = 7 * STATE_BITS;
    private static final int AFTER_F4 = 8 * STATE_BITS;

    private static final long[] TRANSITIONS = new long[256];

    static {
        define(ACCEPT, 0x00, 0x7F, ACCEPT);
        define(ACCEPT, 0xC2, 0xDF, ONE_MORE);
        define(ACCEPT, 0xE0, 0xE0, AFTER_E0);
        define(ACCEPT, 0xE1, 0xEC, TWO_MORE);
        define(ACCEPT, 0xED, 0xED, AFTER_ED);
        define(ACCEPT, 0xEE, 0xEF, TWO_MORE);
        define(ACCEPT, 0xF0, 0xF0, AFTER_F0);
        define(ACCEPT, 0xF1, 0xF3, THREE_MORE);
        define(ACCEPT, 0xF4, 0xF4, AFTER_F4);
        define(ONE_MORE, 0x80, 0xBF, ACCEPT);
        define(TWO_MORE, 0x80, 0xBF, ONE_MORE);
        define(THREE_MORE, 0x80, 0xBF, TWO_MORE);
        define(AFTER_E0, 0xA0, 0xBF, ONE_MORE);
        define(AFTER_ED, 0x80, 0x9F, ONE_MORE);
        define(AFTER_F0, 0x90, 0xBF, TWO_MORE);
        define(AFTER_F4, 0x80, 0x8F, TWO_MORE);
    }

    private Utf8Dfa() {}

    static long after(long before, byte[] bytes, int from, int to) {
        long state = before;
        for (int at = from; at < to; at++) {
            state = TRANSITIONS[bytes[at] & 0xFF] >>> state;
        }
        return state;
    }

    /** Whether the input so far is valid and ends on a character boundary. */
    static boolean isAccepting(long state) {
        return (state & ((1 << STATE_BITS) - 1)) == ACCEPT;
    }

    private static void define(int state, int lowest, int highest, int next) {
        for (int value = lowest; value <= highest; value++) {
            TRANSITIONS[value] |= (long) next << state;
        }
    }
}
