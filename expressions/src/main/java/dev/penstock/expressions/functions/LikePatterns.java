package dev.penstock.expressions.functions;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.cancellation.Cancellation;
import java.util.List;

/** LIKE and ILIKE. The work is at most the length of the text times that of the pattern. */
final class LikePatterns {
    private static final int MAX_NATIVE_PATTERN_LENGTH = 64;
    private static final int NO_ESCAPE = Integer.MIN_VALUE;

    /** A match checks for cancellation each time it has backtracked over this many bytes. */
    private static final int BYTES_BETWEEN_CHECKS = 1 << 16;

    private LikePatterns() {}

    static void addTo(FunctionRegistry registry) {
        registry.defineOperator("LIKE", 3, 3, call -> like(call, false));
        registry.defineOperator("ILIKE", 3, 3, call -> like(call, true));
    }

    private static int escape(Arguments call) {
        byte[] escape = call.literalTextOr(2, "").getBytes(UTF_8);
        if (escape.length > 1) {
            throw SqlException.invalid("The ESCAPE of " + call.function() + " must be one ASCII character.");
        }
        return escape.length == 0 ? NO_ESCAPE : escape[0];
    }

    private static Term like(Arguments call, boolean ignoreCase) {
        int escape = escape(call);
        List<Term> arguments = List.of(call.text(0), call.text(1), call.text(2));
        int lowerEscape = escape == NO_ESCAPE ? escape : Character.toLowerCase(escape);
        Call like = ignoreCase
                ? Calls.test(arguments, row -> matches(lowerCase(row, 0), lowerCase(row, 1), lowerEscape))
                : Calls.test(
                        arguments,
                        row -> matches(
                                row.bytes(0),
                                row.start(0),
                                row.end(0),
                                row.bytes(1),
                                row.start(1),
                                row.end(1),
                                escape));
        // DuckDB cannot be cancelled within one value, and refuses a pattern that ends in its escape character.
        boolean isNative = call.get(1).literal() instanceof String pattern
                && pattern.length() <= MAX_NATIVE_PATTERN_LENGTH
                && (escape == NO_ESCAPE
                        || (!Character.isLetter(escape) && !pattern.endsWith(Character.toString(escape))));
        return isNative
                ? like.withSql(
                        (ignoreCase ? "{0} ILIKE {1}" : "{0} LIKE {1}") + (escape == NO_ESCAPE ? "" : " ESCAPE {2}"))
                : like;
    }

    private static byte[] lowerCase(Row row, int argument) {
        return TextFunctions.mapCharacters(row.text(argument), Character::toLowerCase)
                .getBytes(UTF_8);
    }

    private static boolean matches(byte[] text, byte[] pattern, int escape) {
        return matches(text, 0, text.length, pattern, 0, pattern.length, escape);
    }

    /** On a mismatch this backtracks only to the latest %, which can match whatever an earlier one could. */
    private static boolean matches(
            byte[] text, int textStart, int textEnd, byte[] pattern, int patternStart, int patternEnd, int escape) {
        int at = textStart;
        int patternAt = patternStart;
        int retryAt = -1;
        int retryPatternAt = -1;
        int repeated = 0;
        while (at < textEnd || patternAt < patternEnd) {
            boolean escaped = patternAt + 1 < patternEnd && pattern[patternAt] == escape;
            boolean bothHaveMore = at < textEnd && patternAt < patternEnd;
            if (!escaped && patternAt < patternEnd && pattern[patternAt] == '%') {
                retryPatternAt = ++patternAt;
                retryAt = at;
            } else if (bothHaveMore && !escaped && pattern[patternAt] == '_') {
                at = Characters.next(text, at, textEnd);
                patternAt++;
            } else if (bothHaveMore && text[at] == pattern[escaped ? patternAt + 1 : patternAt]) {
                at++;
                patternAt += escaped ? 2 : 1;
            } else if (retryAt >= 0 && at < textEnd) {
                repeated += patternAt - retryPatternAt;
                if (repeated > BYTES_BETWEEN_CHECKS) {
                    repeated = 0;
                    Cancellation.check();
                }
                retryAt = Characters.next(text, retryAt, textEnd);
                at = retryAt;
                patternAt = retryPatternAt;
            } else {
                return false;
            }
        }
        return true;
    }
}
