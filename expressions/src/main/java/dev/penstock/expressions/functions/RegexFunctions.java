package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.BOOLEAN;
import static dev.penstock.expressions.types.TypeRules.INT;
import static dev.penstock.expressions.types.TypeRules.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.kernels.TextBuffer;
import dev.penstock.expressions.tree.Term;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Functions of regular expressions, with Snowflake's order of arguments. */
final class RegexFunctions {
    private RegexFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define("RLIKE REGEXP_LIKE", 2, 3, call -> {
            Function<Row, Pattern> pattern = Regexes.of(call, 2);
            return Calls.map(
                    BOOLEAN,
                    List.of(call.text(0), call.text(1)),
                    row -> pattern.apply(row)
                            .matcher(InterruptibleText.of(row.text(0)))
                            .matches());
        });
        registry.define("REGEXP_COUNT", 2, 4, RegexFunctions::count);
        registry.define("REGEXP_SUBSTR", 2, 6, RegexFunctions::substring);
        registry.define("REGEXP_INSTR", 2, 7, RegexFunctions::position);
        registry.define("REGEXP_REPLACE", 2, 6, RegexFunctions::replace);
    }

    private static Term count(Arguments call) {
        Function<Row, Pattern> pattern = Regexes.of(call, 3);
        return Calls.map(INT, List.of(call.text(0), call.text(1), call.wholeOr(2, 1)), row -> {
            Matches matches = new Matches(pattern.apply(row), text(row, searchStart(row), row.end(0)));
            int count = 0;
            while (matches.advance()) {
                count++;
            }
            return count;
        });
    }

    /** Computes a result from the match that a call asks for, and the number of the group that it asks for. */
    private interface OfMatch {
        @Nullable
        Object compute(Row row, Matcher match, int group);
    }

    private static Term substring(Arguments call) {
        return ofOccurrence(call, VARCHAR, 4, null, (row, match, group) -> match.group(group));
    }

    /** The position at which a match starts, or with option 1 the position after it. It is 0 if there is none. */
    private static Term position(Arguments call) {
        boolean after = call.literalNumberOr(4, 0, 1, 0) == 1;
        return ofOccurrence(
                call,
                INT,
                5,
                0,
                (row, match, group) -> match.group(group) == null
                        ? 0
                        : Characters.count(row.bytes(0), row.start(0), searchStart(row))
                                + 1
                                + text(row, searchStart(row), row.end(0))
                                        .codePointCount(0, after ? match.end(group) : match.start(group)));
    }

    /** The call's arguments start with a subject, pattern, position and occurrence, and end with parameters and a group. */
    private static Term ofOccurrence(
            Arguments call, ColumnType type, int parametersIndex, @Nullable Object ifNone, OfMatch result) {
        Function<Row, Pattern> pattern = Regexes.of(call, parametersIndex);
        boolean extracts = call.literalTextOr(parametersIndex, "").contains("e");
        int statedGroup = call.literalNumberOr(parametersIndex + 1, 0, 1024, -1);
        return Calls.map(type, List.of(call.text(0), call.text(1), call.wholeOr(2, 1), call.wholeOr(3, 1)), row -> {
            Matches matches = new Matches(pattern.apply(row), text(row, searchStart(row), row.end(0)));
            Matcher matcher = matches.current();
            int group = statedGroup >= 0 ? statedGroup : extracts ? Math.min(1, matcher.groupCount()) : 0;
            for (long left = atLeast(1, row, 3); left > 0; left--) {
                if (!matches.advance()) {
                    return ifNone;
                }
            }
            return result.compute(row, matcher, checkGroup(matcher, group, row));
        });
    }

    /** REGEXP_REPLACE. Occurrence 0 replaces every match. */
    private static Term replace(Arguments call) {
        Function<Row, Pattern> pattern = Regexes.of(call, 5);
        List<Term> arguments =
                List.of(call.text(0), call.text(1), call.wholeOr(3, 1), call.wholeOr(4, 0), call.textOr(2, ""));
        return Calls.of(VARCHAR, arguments, (row, result) -> {
            int start = searchStart(row);
            long occurrence = atLeast(0, row, 3);
            String text = text(row, start, row.end(0));
            Matches matches = new Matches(pattern.apply(row), text);
            TextBuffer buffer = row.buffer().append(row.bytes(0), row.start(0), start);
            Matcher matcher = matches.current();
            int copied = 0;
            for (long found = 1; (occurrence == 0 || found <= occurrence) && matches.advance(); found++) {
                if (occurrence == 0 || found == occurrence) {
                    appendReplacement(buffer.append(text.substring(copied, matcher.start())), matcher, row);
                    copied = matcher.end();
                }
            }
            buffer.append(text.substring(copied)).writeTo(result);
        });
    }

    /** In the replacement, a backslash and a digit stand for a group, and two backslashes for one. */
    private static void appendReplacement(TextBuffer buffer, Matcher matcher, Row row) {
        byte[] replacement = row.bytes(4);
        int end = row.end(4);
        int at = row.start(4);
        while (at < end) {
            byte next = replacement[at++];
            int escaped = next == '\\' && at < end ? replacement[at] : 0;
            if (escaped >= '0' && escaped <= '9') {
                buffer.append(Objects.requireNonNullElse(matcher.group(checkGroup(matcher, escaped - '0', row)), ""));
                at++;
            } else {
                buffer.appendByte(next);
                at += escaped == '\\' ? 1 : 0;
            }
        }
    }

    private static int checkGroup(Matcher matcher, int group, Row row) {
        if (group > matcher.groupCount()) {
            throw row.refuse(1, "is a pattern with no group " + group + ". Put the part to keep in parentheses.");
        }
        return group;
    }

    private static int searchStart(Row row) {
        return Characters.skip(row.bytes(0), row.start(0), row.end(0), atLeast(1, row, 2) - 1);
    }

    private static long atLeast(int min, Row row, int argument) {
        if (row.whole(argument) < min) {
            throw row.refuse(argument, "is no position or occurrence. Count from " + min + ".");
        }
        return row.whole(argument);
    }

    private static String text(Row row, int from, int to) {
        return new String(row.bytes(0), from, to - from, UTF_8);
    }
}
