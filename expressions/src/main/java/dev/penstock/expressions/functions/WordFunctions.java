package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.ARRAY;
import static dev.penstock.expressions.types.TypeRules.INT;
import static dev.penstock.expressions.types.TypeRules.VARCHAR;

import dev.penstock.expressions.kernels.JsonBytes;
import dev.penstock.expressions.kernels.Row;
import dev.penstock.store.cancellation.Cancellation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Functions that treat text as words or tokens, and the edit distance between texts. */
final class WordFunctions {
    private static final String WORD_DELIMITERS = " \t\n\r\f\u000B!?@\"^#$&~_,.:;+-*%/|\\[](){}<>";

    private WordFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define(
                "INITCAP",
                1,
                2,
                call -> Calls.map(
                        VARCHAR, List.of(call.text(0), call.textOr(1, WORD_DELIMITERS)), WordFunctions::capitalize));
        registry.define(
                "STRTOK",
                1,
                3,
                call -> Calls.map(VARCHAR, List.of(call.text(0), call.textOr(1, " "), call.wholeOr(2, 1)), row -> {
                    if (row.whole(2) < 1) {
                        throw row.refuse(2, "is no token's number. Count from 1.");
                    }
                    List<String> tokens = tokens(row);
                    return row.whole(2) <= tokens.size() ? tokens.get((int) row.whole(2) - 1) : null;
                }));
        registry.define(
                "STRTOK_TO_ARRAY",
                1,
                2,
                call -> Calls.map(
                        ARRAY,
                        List.of(call.text(0), call.textOr(1, " ")),
                        row -> ArrayFunctions.toJson(
                                tokens(row).stream().map(JsonBytes::quote).toList())));
        registry.define(
                "EDITDISTANCE",
                2,
                3,
                call -> Calls.ofLong(
                        INT,
                        List.of(call.text(0), call.text(1), call.wholeOr(2, Long.MAX_VALUE)),
                        row -> editDistance(
                                row.text(0).codePoints().toArray(),
                                row.text(1).codePoints().toArray(),
                                Math.max(row.whole(2), 0))));
    }

    /** The characters of the second argument. */
    private static BitSet delimiters(Row row) {
        BitSet delimiters = new BitSet();
        row.text(1).codePoints().forEach(delimiters::set);
        return delimiters;
    }

    private static String capitalize(Row row) {
        BitSet delimiters = delimiters(row);
        StringBuilder result = new StringBuilder();
        boolean startsWord = true;
        for (int next : row.text(0).codePoints().toArray()) {
            boolean isDelimiter = delimiters.get(next);
            result.appendCodePoint(
                    isDelimiter ? next : startsWord ? Character.toUpperCase(next) : Character.toLowerCase(next));
            startsWord = isDelimiter;
        }
        return result.toString();
    }

    /** The pieces of the first argument between delimiters, without the empty ones. */
    private static List<String> tokens(Row row) {
        BitSet delimiters = delimiters(row);
        int[] text = row.text(0).codePoints().toArray();
        List<String> tokens = new ArrayList<>();
        for (int start = 0, at = 0; at <= text.length; at++) {
            if (at == text.length || delimiters.get(text[at])) {
                if (at > start) {
                    tokens.add(new String(text, start, at - start));
                }
                start = at + 1;
            }
        }
        return tokens;
    }

    /** The Levenshtein distance, or {@code max} if it is greater. It counts code points, and can be cancelled. */
    private static long editDistance(int[] from, int[] to, long max) {
        int[] distances = IntStream.rangeClosed(0, to.length).toArray();
        for (int row = 1; row <= from.length; row++) {
            Cancellation.check();
            int diagonal = distances[0];
            distances[0] = row;
            int lowest = row;
            for (int column = 1; column <= to.length; column++) {
                int replaced = diagonal + (from[row - 1] == to[column - 1] ? 0 : 1);
                diagonal = distances[column];
                distances[column] = Math.min(replaced, Math.min(diagonal, distances[column - 1]) + 1);
                lowest = Math.min(lowest, distances[column]);
            }
            if (lowest >= max) {
                return max;
            }
        }
        return Math.min(distances[to.length], max);
    }
}
