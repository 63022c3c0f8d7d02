package dev.penstock.expressions.functions;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.penstock.expressions.kernels.Row;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;

/** Compiles regular expressions with RE2, which never backtracks. */
final class Regexes {
    /** Limits a pattern's size with its counted repeats expanded, as RE2 expands them when it compiles. */
    private static final int MAX_STEPS = 2000;

    private static final Pattern TOKEN = Pattern.compile(
            "(?s)\\\\Q.*?(?:\\\\E|$)|\\\\.|\\[\\^?\\]?(?:\\[:\\^?\\w+:\\]|\\\\.|[^\\]])*\\]|\\{(?:\\d+,)?(\\d{1,9}),?\\}|.");

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[msU]*i");
    private static final java.util.regex.Pattern CODE_POINT =
            java.util.regex.Pattern.compile("\\\\x\\{0*+(\\p{XDigit}{1,6})}");
    private static final int FIRST_UNFOLDABLE = 0x1C80;
    private static final int LAST_UNFOLDABLE = 0x1C88;

    private Regexes() {}

    /** The pattern in a call's second argument. A literal is compiled once, so its errors are reported at bind time. */
    static Function<Row, Pattern> of(Arguments call, int parametersIndex) {
        int flags = flags(call, parametersIndex);
        if (call.isLiteralText(1)) {
            try {
                Pattern pattern = compile(call.literalText(1), flags);
                return row -> pattern;
            } catch (PatternSyntaxException malformed) {
                throw call.wrong(1, "a regular expression that RE2 takes: " + malformed.getDescription());
            }
        }
        return row -> {
            try {
                return compile(row.text(1), flags);
            } catch (PatternSyntaxException malformed) {
                throw row.refuse(1, "is no regular expression: " + malformed.getDescription() + ". Correct it.");
            }
        };
    }

    private static int flags(Arguments call, int index) {
        String letters = call.literalTextOr(index, "");
        if (!letters.matches("[cimes]*")) {
            throw call.wrong(index, "made of the letters c, i, m, e and s");
        }
        return (letters.lastIndexOf('i') > letters.lastIndexOf('c') ? Pattern.CASE_INSENSITIVE : 0)
                | (letters.contains("m") ? Pattern.MULTILINE : 0)
                | (letters.contains("s") ? Pattern.DOTALL : 0);
    }

    private static Pattern compile(String pattern, int flags) {
        if (pattern.length() > MAX_STEPS || isTooLargeWrittenOut(pattern)) {
            throw new PatternSyntaxException(
                    "with its repeats written out, it passes the limit of " + MAX_STEPS + " characters");
        }
        boolean ignoresCase = (flags & Pattern.CASE_INSENSITIVE) != 0
                || IGNORES_CASE.matcher(pattern).find();
        if (ignoresCase && hasUnfoldableLetter(pattern)) {
            throw new PatternSyntaxException(
                    "it cannot ignore case for U+1C80 to U+1C88, or for a range that has them");
        }
        return Pattern.compile(pattern, flags);
    }

    /** Whether the pattern covers U+1C80 to U+1C88. RE2/J loops for ever when it folds the case of those letters. */
    private static boolean hasUnfoldableLetter(String pattern) {
        int[] characters = CODE_POINT
                .matcher(pattern)
                .replaceAll(escape -> {
                    int code = Math.min(Integer.parseInt(escape.group(1), 16), Character.MAX_CODE_POINT);
                    return code < FIRST_UNFOLDABLE ? "a" : Character.toString(code);
                })
                .replace("\\", "")
                .codePoints()
                .toArray();
        for (int at = 0; at < characters.length; at++) {
            boolean endsRange = at >= 2 && characters[at - 1] == '-' && pattern.contains("[");
            int lowest = Math.min(characters[at], characters[endsRange ? at - 2 : at]);
            if (characters[at] >= FIRST_UNFOLDABLE && lowest <= LAST_UNFOLDABLE) {
                return true;
            }
        }
        return false;
    }

    private static boolean isTooLargeWrittenOut(String pattern) {
        Deque<Long> groupStarts = new ArrayDeque<>();
        long size = 0;
        long lastItem = 0;
        for (var token = TOKEN.matcher(pattern); size <= MAX_STEPS && token.find(); ) {
            if (token.group(1) != null) {
                long repeats = Math.max(1, Long.parseLong(token.group(1)));
                size += lastItem * (repeats - 1);
                lastItem *= repeats;
                continue;
            }
            if (token.group().equals("(")) {
                groupStarts.push(size);
            }
            size++;
            lastItem = token.group().equals(")") && !groupStarts.isEmpty() ? size - groupStarts.pop() : 1;
        }
        return size > MAX_STEPS;
    }
}
