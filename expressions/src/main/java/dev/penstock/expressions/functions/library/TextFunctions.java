package dev.penstock.expressions.functions.library;

import static dev.penstock.expressions.functions.terms.TypeRules.ARRAY;
import static dev.penstock.expressions.functions.terms.TypeRules.BOOLEAN;
import static dev.penstock.expressions.functions.terms.TypeRules.INT;
import static dev.penstock.expressions.functions.terms.TypeRules.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.functions.terms.JsonBytes;
import dev.penstock.expressions.functions.terms.Row;
import dev.penstock.expressions.functions.terms.Rowwise;
import dev.penstock.expressions.functions.terms.Term;
import dev.penstock.expressions.functions.terms.TextBuffer;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType.Binary;
import dev.penstock.store.types.ColumnType.Text;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Functions of text. The much used ones work on its bytes. */
final class TextFunctions {
    private static final int TO_THE_END = Integer.MAX_VALUE;

    private TextFunctions() {}

    static void addTo(Library library) {
        library.define(
                "|| CONCAT", 1, Library.MANY, call -> Rowwise.of(VARCHAR, call.texts(), TextFunctions::concatenate));
        library.define("CONCAT_WS", 2, Library.MANY, call -> Rowwise.of(VARCHAR, call.texts(), TextFunctions::join));
        library.define(
                "REPLACE",
                2,
                3,
                call -> Rowwise.of(
                        VARCHAR, List.of(call.text(0), call.text(1), call.textOr(2, "")), TextFunctions::replace));
        library.define("TRIM", 1, 2, call -> trim(call, true, true));
        library.define("LTRIM", 1, 2, call -> trim(call, true, false));
        library.define("RTRIM", 1, 2, call -> trim(call, false, true));
        library.define(
                "SUBSTR SUBSTRING", 2, 3, call -> substring(call.text(0), call.whole(1), call.wholeOr(2, TO_THE_END)));
        library.define("LEFT", 2, 2, call -> substring(call.text(0), Term.number(1), call.whole(1)));
        library.define(
                "RIGHT", 2, 2, call -> Rowwise.of(VARCHAR, List.of(call.text(0), call.whole(1)), TextFunctions::right));
        library.define(
                "SPLIT_PART",
                3,
                3,
                call -> Rowwise.of(
                        VARCHAR, List.of(call.text(0), call.text(1), call.whole(2)), TextFunctions::splitPart));
        library.define("SPLIT", 2, 2, call -> Rowwise.of(ARRAY, call.texts(), TextFunctions::split));
        library.define("LPAD", 2, 3, call -> pad(call, true));
        library.define("RPAD", 2, 3, call -> pad(call, false));
        library.define("UPPER", 1, 1, call -> mapCharacters(call.text(0), Character::toUpperCase));
        library.define("LOWER", 1, 1, call -> lower(call.text(0)));
        library.define(
                "REVERSE",
                1,
                1,
                call -> Rowwise.map(
                        VARCHAR,
                        call.texts(),
                        row -> new StringBuilder(row.text(0)).reverse().toString()));
        library.define(
                "LENGTH LEN",
                1,
                1,
                call -> call.get(0).type() instanceof Binary
                        ? Rowwise.map(INT, call.all(), row -> row.length(0))
                        : Rowwise.map(INT, call.texts(), row -> characters(row, 0)));
        library.define(
                "STARTSWITH",
                2,
                2,
                call -> Rowwise.map(BOOLEAN, call.texts(), row -> row.text(0).startsWith(row.text(1))));
        library.define(
                "ENDSWITH",
                2,
                2,
                call -> Rowwise.map(BOOLEAN, call.texts(), row -> row.text(0).endsWith(row.text(1))));
        library.define(
                "CONTAINS",
                2,
                2,
                call -> Rowwise.map(BOOLEAN, call.texts(), row -> row.length(1) == 0 || find(row, row.start(0)) >= 0));
        library.define(
                "POSITION CHARINDEX",
                2,
                2,
                call -> Rowwise.map(INT, List.of(call.text(1), call.text(0)), TextFunctions::position));
        library.define(
                "ASCII UNICODE",
                1,
                1,
                call -> Rowwise.map(
                        INT,
                        call.texts(),
                        row -> row.length(0) == 0 ? 0 : row.text(0).codePointAt(0)));
        library.define(
                "CHR CHAR", 1, 1, call -> Rowwise.map(VARCHAR, List.of(call.whole(0)), TextFunctions::character));
    }

    static Term lower(Term text) {
        return mapCharacters(text, Character::toLowerCase);
    }

    private static Term mapCharacters(Term text, IntUnaryOperator mapping) {
        return Rowwise.map(VARCHAR, List.of(text), row -> {
            String value = row.text(0);
            StringBuilder mapped = new StringBuilder(value.length());
            for (int at = 0; at < value.length(); at += Character.charCount(value.codePointAt(at))) {
                mapped.appendCodePoint(mapping.applyAsInt(value.codePointAt(at)));
            }
            return mapped.toString();
        });
    }

    private static void concatenate(Row row, Column result) {
        TextBuffer buffer = row.buffer();
        for (int argument = 0; argument < row.size(); argument++) {
            buffer.append(row, argument);
        }
        buffer.writeTo(result);
    }

    private static void join(Row row, Column result) {
        TextBuffer buffer = row.buffer().append(row, 1);
        for (int argument = 2; argument < row.size(); argument++) {
            buffer.append(row, 0).append(row, argument);
        }
        buffer.writeTo(result);
    }

    private static void replace(Row row, Column result) {
        byte[] text = row.bytes(0);
        int at = row.start(0);
        int end = row.end(0);
        byte[] needle = row.bytes(1);
        int needleStart = row.start(1);
        int length = row.end(1) - needleStart;
        int match = length == 0 ? -1 : Characters.find(text, at, end, needle, needleStart, needleStart + length);
        // Dropping a suffix, or nothing, leaves one piece, which needs no buffer.
        if (match < 0 || (match + length == end && row.length(2) == 0)) {
            ((TextColumn) result).append(text, at, match < 0 ? end : match);
            return;
        }
        TextBuffer buffer = row.buffer();
        for (; match >= 0; match = Characters.find(text, at, end, needle, needleStart, needleStart + length)) {
            buffer.append(text, at, match).append(row, 2);
            at = match + length;
        }
        buffer.append(text, at, end).writeTo(result);
    }

    private static Term trim(Arguments call, boolean leading, boolean trailing) {
        return Rowwise.of(VARCHAR, List.of(call.text(0), call.textOr(1, " ")), (row, result) -> {
            byte[] text = row.bytes(0);
            int from = row.start(0);
            int to = row.end(0);
            while (leading && from < to && isListed(row, from, Characters.next(text, from, to))) {
                from = Characters.next(text, from, to);
            }
            while (trailing && from < to && isListed(row, Characters.previous(text, from, to), to)) {
                to = Characters.previous(text, from, to);
            }
            ((TextColumn) result).append(text, from, to);
        });
    }

    /** Whether a character of the first argument is among those of the second. */
    private static boolean isListed(Row row, int from, int to) {
        return Characters.find(row.bytes(1), row.start(1), row.end(1), row.bytes(0), from, to) >= 0;
    }

    /** Position 0 is read as 1, and a negative one counts from the end. */
    private static Term substring(Term text, Term position, Term length) {
        return Rowwise.of(VARCHAR, List.of(text, position, length), (row, result) -> {
            long before = row.whole(1) < 0 ? characters(row, 0) + row.whole(1) : Math.max(row.whole(1) - 1, 0);
            long count = Math.max(row.whole(2), 0) + Math.min(before, 0);
            int end = row.end(0);
            int from = Characters.skip(row.bytes(0), row.start(0), end, before);
            ((TextColumn) result)
                    .append(
                            row.bytes(0),
                            from,
                            count >= end - from ? end : Characters.skip(row.bytes(0), from, end, count));
        });
    }

    private static void right(Row row, Column result) {
        int from =
                Characters.skip(row.bytes(0), row.start(0), row.end(0), characters(row, 0) - Math.max(row.whole(1), 0));
        ((TextColumn) result).append(row.bytes(0), from, row.end(0));
    }

    private static void splitPart(Row row, Column result) {
        long before = Math.max(row.whole(2), 1) - 1;
        if (row.whole(2) < 0) {
            before = row.whole(2) + 1;
            for (int match = find(row, row.start(0)); match >= 0; match = find(row, match + row.length(1))) {
                before++;
            }
        }
        int from = row.start(0);
        int match = find(row, from);
        for (; before > 0 && match >= 0; before--) {
            from = match + row.length(1);
            match = find(row, from);
        }
        boolean exists = before == 0 || row.length(1) == 0;
        ((TextColumn) result).append(row.bytes(0), from, !exists ? from : match < 0 ? row.end(0) : match);
    }

    private static void split(Row row, Column result) {
        TextBuffer buffer = row.buffer();
        for (int from = row.start(0); from >= 0; ) {
            int match = find(row, from);
            String piece = new String(row.bytes(0), from, (match < 0 ? row.end(0) : match) - from, UTF_8);
            buffer.appendByte(from == row.start(0) ? '[' : ',').append(JsonBytes.quote(piece));
            from = match < 0 ? -1 : match + row.length(1);
        }
        buffer.appendByte(']').writeTo(result);
    }

    /** Longer text is cut to the length. */
    private static Term pad(Arguments call, boolean onTheLeft) {
        return Rowwise.of(VARCHAR, List.of(call.text(0), call.whole(1), call.textOr(2, " ")), (row, result) -> {
            long missing = Math.max(row.whole(1), 0) - characters(row, 0);
            if (missing <= 0 || row.length(2) == 0) {
                ((TextColumn) result)
                        .append(
                                row.bytes(0),
                                row.start(0),
                                Characters.skip(row.bytes(0), row.start(0), row.end(0), row.whole(1)));
                return;
            }
            if (row.whole(1) > Text.VARCHAR.maxCharacters()) {
                throw row.refuse(
                        1,
                        "is a length past the limit of " + Text.VARCHAR.maxCharacters()
                                + " characters. Pad to a shorter one.");
            }
            TextBuffer buffer = onTheLeft ? row.buffer() : row.buffer().append(row, 0);
            for (int each = characters(row, 2); missing > 0; missing -= each) {
                buffer.append(
                        row.bytes(2), row.start(2), Characters.skip(row.bytes(2), row.start(2), row.end(2), missing));
            }
            (onTheLeft ? buffer.append(row, 0) : buffer).writeTo(result);
        });
    }

    private static int position(Row row) {
        int match = row.length(1) == 0 ? row.start(0) : find(row, row.start(0));
        return match < 0 ? 0 : Characters.count(row.bytes(0), row.start(0), match) + 1;
    }

    private static String character(Row row) {
        long code = row.whole(0);
        if (code < 0 || code > Character.MAX_CODE_POINT || Character.getType((int) code) == Character.SURROGATE) {
            throw row.refuse(0, "is the code of no character. Use a Unicode code point.");
        }
        return Character.toString((int) code);
    }

    /** Where the second argument next occurs in the first, or -1. Empty text occurs nowhere. */
    private static int find(Row row, int from) {
        int start = row.start(1);
        int end = row.end(1);
        return start == end ? -1 : Characters.find(row.bytes(0), from, row.end(0), row.bytes(1), start, end);
    }

    private static int characters(Row row, int argument) {
        return Characters.count(row.bytes(argument), row.start(argument), row.end(argument));
    }
}
