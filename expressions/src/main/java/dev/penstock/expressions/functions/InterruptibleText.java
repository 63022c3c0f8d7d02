package dev.penstock.expressions.functions;

import dev.penstock.store.cancellation.Cancellation;

/**
 * Text that stops a matcher when its thread is interrupted. RE2 is linear in the text for one match, but it can take
 * minutes on a long value, and each further match may read the rest again.
 */
record InterruptibleText(String text) implements CharSequence {
    /** Cancellation is checked once for this many characters, which even the largest pattern matches quickly. */
    private static final int CHARACTERS_BETWEEN_CHECKS = 64;

    static CharSequence of(String text) {
        Cancellation.check();
        return text.length() <= CHARACTERS_BETWEEN_CHECKS ? text : new InterruptibleText(text);
    }

    @Override
    public char charAt(int index) {
        if (index % CHARACTERS_BETWEEN_CHECKS == 0) {
            Cancellation.check();
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.subSequence(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}
