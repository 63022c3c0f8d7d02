package dev.penstock.expressions.functions;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;

/** Iterates over the matches of a pattern. RE2/J's own iteration would split a surrogate pair after an empty match. */
final class Matches {
    private final String text;
    private final Matcher matcher;
    private int from;

    Matches(Pattern pattern, String text) {
        this.text = text;
        this.matcher = pattern.matcher(InterruptibleText.of(text));
    }

    boolean advance() {
        if (from > text.length() || !matcher.find(from)) {
            return false;
        }
        from = matcher.end();
        if (from == matcher.start()) {
            from += from < text.length() ? Character.charCount(text.codePointAt(from)) : 1;
        }
        return true;
    }

    Matcher current() {
        return matcher;
    }
}
