package dev.penstock.copy.plan;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * The PATTERN option: a Java regular expression that must match a whole path. A match that takes too many steps is
 * abandoned.
 */
public final class FilePattern {
    public static final FilePattern ANY = new FilePattern("", null);

    private static final int MAX_STEPS = 5_000_000;

    public enum Match {
        YES,
        NO,
        TOO_COSTLY
    }

    private final @Nullable Pattern pattern;

    private final String regex;

    private FilePattern(String regex, @Nullable Pattern pattern) {
        this.regex = regex;
        this.pattern = pattern;
    }

    /** Compiles a pattern; an empty one matches everything. */
    public static FilePattern of(String regex) {
        try {
            String valid = Pattern.compile(regex).pattern();
            return regex.isEmpty() ? ANY : new FilePattern(regex, Pattern.compile(PatternProbes.insertInto(valid)));
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    e.getDescription() + " in '" + regex + "'. A pattern is a regular expression, such as '.*[.]csv'.",
                    e);
        }
    }

    public Match test(String path) {
        try {
            return pattern == null
                            || pattern.matcher(new Metered(path))
                                    .useTransparentBounds(true)
                                    .matches()
                    ? Match.YES
                    : Match.NO;
        } catch (OutOfSteps | StackOverflowError e) {
            return Match.TOO_COSTLY;
        }
    }

    @Override
    public String toString() {
        return regex;
    }

    private static final class OutOfSteps extends RuntimeException {
        OutOfSteps() {
            super(null, null, false, false);
        }
    }

    /**
     * Counts the matcher's steps, since the JDK has no limit. Each step reads a character or passes one of the {@link
     * PatternProbes}.
     */
    private static final class Metered implements CharSequence {
        private final String text;
        private int steps;

        Metered(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            step();
            return text.charAt(index);
        }

        @Override
        public int length() {
            step();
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

        private void step() {
            if (++steps > MAX_STEPS) {
                throw new OutOfSteps();
            }
        }
    }
}
