package dev.penstock.expressions.functions.library;

import static dev.penstock.expressions.functions.terms.TypeRules.BOOLEAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.functions.terms.Row;
import dev.penstock.expressions.functions.terms.Rowwise;
import dev.penstock.expressions.functions.terms.Term;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.columns.BooleanColumn;
import java.util.List;

/** LIKE and ILIKE. The work is at most the length of the text times that of the pattern. */
final class LikePatterns {
    private static final int NO_ESCAPE = Integer.MIN_VALUE;

    /** After comparing so many bytes over again, a match looks whether its thread is interrupted. */
    private static final int BYTES_BETWEEN_CHECKS = 1 << 16;

    private LikePatterns() {}

    static void addTo(Library library) {
        library.define("LIKE", 2, 3, call -> like(call.text(0), call.text(1), escape(call)));
        library.define("ILIKE", 2, 3, call -> {
            int escape = escape(call);
            return like(
                    TextFunctions.lower(call.text(0)),
                    TextFunctions.lower(call.text(1)),
                    escape == NO_ESCAPE ? escape : Character.toLowerCase(escape));
        });
    }

    private static int escape(Arguments call) {
        byte[] escape = call.literalTextOr(2, "").getBytes(UTF_8);
        if (escape.length > 1) {
            throw SqlException.invalid("The ESCAPE of " + call.function() + " must be one ASCII character.");
        }
        return escape.length == 0 ? NO_ESCAPE : escape[0];
    }

    private static Term like(Term text, Term pattern, int escape) {
        return Rowwise.of(
                BOOLEAN,
                List.of(text, pattern),
                (row, result) -> ((BooleanColumn) result).append(matches(row, escape)));
    }

    /** On a mismatch only the latest % takes one more character, since it can stand in for any earlier one. */
    private static boolean matches(Row row, int escape) {
        byte[] text = row.bytes(0);
        byte[] pattern = row.bytes(1);
        int textEnd = row.end(0);
        int patternEnd = row.end(1);
        int at = row.start(0);
        int place = row.start(1);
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
