package dev.penstock.expressions.functions.library;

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

    /** After comparing so many bytes over again, a match looks whether its thread is interrupted. */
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

    /** On a mismatch only the latest % takes one more character, since it can stand in for any earlier one. */
    private static boolean matches(
            byte[] text, int textStart, int textEnd, byte[] pattern, int patternStart, int patternEnd, int escape) {
        int at = textStart;
        int place = patternStart;
        int retryAt = -1;
        int retryPlace = -1;
        int repeated = 0;
        while (at < textEnd || place < patternEnd) {
            boolean escaped = place + 1 < patternEnd && pattern[place] == escape;
            boolean bothGoOn = at < textEnd && place < patternEnd;
            if (!escaped && place < patternEnd && pattern[place] == '%') {
                retryPlace = ++place;
                retryAt = at;
            } else if (bothGoOn && !escaped && pattern[place] == '_') {
                at = Characters.next(text, at, textEnd);
                place++;
            } else if (bothGoOn && text[at] == pattern[escaped ? place + 1 : place]) {
                at++;
                place += escaped ? 2 : 1;
            } else if (retryAt >= 0 && at < textEnd) {
                repeated += place - retryPlace;
                if (repeated > BYTES_BETWEEN_CHECKS) {
                    repeated = 0;
                    Cancellation.check();
                }
                retryAt = Characters.next(text, retryAt, textEnd);
                at = retryAt;
                place = retryPlace;
            } else {
                return false;
            }
        }
        return true;
    }
}
