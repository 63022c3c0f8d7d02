package dev.penstock.expressions.functions.library;

import static dev.penstock.expressions.functions.terms.TypeRules.ARRAY;
import static dev.penstock.expressions.functions.terms.TypeRules.BOOLEAN;
import static dev.penstock.expressions.functions.terms.TypeRules.INT;
import static dev.penstock.expressions.functions.terms.TypeRules.OBJECT;
import static dev.penstock.expressions.functions.terms.TypeRules.VARCHAR;
import static dev.penstock.expressions.functions.terms.TypeRules.VARIANT;

import dev.penstock.expressions.functions.terms.Casts;
import dev.penstock.expressions.functions.terms.Choice;
import dev.penstock.expressions.functions.terms.Coercions;
import dev.penstock.expressions.functions.terms.JsonBytes;
import dev.penstock.expressions.functions.terms.Results;
import dev.penstock.expressions.functions.terms.Row;
import dev.penstock.expressions.functions.terms.Rowwise;
import dev.penstock.expressions.functions.terms.Term;
import dev.penstock.expressions.functions.terms.TextBuffer;
import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.expressions.text.BadValue;
import dev.penstock.expressions.text.JsonText;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Binary;
import dev.penstock.store.types.ColumnType.Json;
import dev.penstock.store.types.ColumnType.Real;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Functions of VARIANT, OBJECT and ARRAY values. */
final class JsonFunctions {
    private static final int MAX_PATH_STEPS = 200;
    private static final Pattern PATH_STEP = Pattern.compile(
            "\\[(?<index>[0-9]{1,9})]|\\[(?<quote>['\"])(?<bracketed>.*?)\\k<quote>]|(?:^|[.:])(?:\"(?<quoted>[^\"]*)\"|(?<bare>[^.:\\[\\]\"]+))");

    private JsonFunctions() {}

    static void addTo(Library library) {
        library.defineWithTry("PARSE_JSON", 1, call -> parse(call.text(0)));
        library.define("CHECK_JSON", 1, 1, call -> mistakeIn(call.text(0), JsonFunctions::normalize));
        library.define("TO_JSON", 1, 1, call -> call.variant(0).retyped(VARCHAR));
        library.define("GET", 2, 2, call -> get(call.document(0), call.get(1)));
        library.define("GET_IGNORE_CASE", 2, 2, JsonFunctions::getIgnoringCase);
        library.define("GET_PATH", 2, 2, JsonFunctions::getPath);
        library.define("TO_OBJECT", 1, 1, call -> Casts.cast(call.get(0), OBJECT));
        library.define(
                "TO_ARRAY",
                1,
                1,
                call -> Rowwise.map(ARRAY, List.of(call.variant(0)), row -> switch (first(row)) {
                    case 'n' -> null;
                    case '[' -> row.text(0);
                    default -> "[" + row.text(0) + "]";
                }));
        library.define(
                "ARRAY_SIZE",
                1,
                1,
                call -> Rowwise.map(
                        INT,
                        List.of(call.document(0)),
                        row -> first(row) == '[' ? JsonBytes.arraySize(row.bytes(0), row.start(0), row.end(0)) : null));
        library.define(
                "ARRAY_CONSTRUCT",
                0,
                Library.MANY,
                call -> Rowwise.includingNulls(
                        ARRAY,
                        IntStream.range(0, call.size()).mapToObj(call::variant).toList(),
                        JsonFunctions::array));
        library.define("OBJECT_CONSTRUCT", 0, Library.MANY, call -> object(call, false));
        library.define("OBJECT_CONSTRUCT_KEEP_NULL", 0, Library.MANY, call -> object(call, true));
        library.define(
                "STRIP_NULL_VALUE",
                1,
                1,
                call -> Rowwise.map(VARIANT, List.of(call.variant(0)), row -> first(row) == 'n' ? null : row.text(0)));
        library.define(
                "TYPEOF",
                1,
                1,
                call -> Rowwise.map(
                        VARCHAR,
                        List.of(call.variant(0)),
                        row -> typeOf(call.get(0).type(), row)));
        for (String type : List.of(
                "ARRAY",
                "OBJECT",
                "BOOLEAN",
                "NULL_VALUE",
                "INTEGER",
                "VARCHAR",
                "BINARY",
                "DATE",
                "TIME",
                "TIMESTAMP_NTZ",
                "TIMESTAMP_LTZ")) {
            defineTest(library, "IS_" + type, Set.of(type));
        }
        defineTest(library, "IS_TIMESTAMP_TZ", Set.of("TIMESTAMP_LTZ"));
        defineTest(library, "IS_DECIMAL", Set.of("INTEGER", "DECIMAL"));
        defineTest(library, "IS_DOUBLE IS_REAL", Set.of("INTEGER", "DECIMAL", "DOUBLE"));
    }

    /** A member by its name, or an element by its index. */
    static Term get(Term document, Term key) {
        boolean byIndex = TypeRules.isNumber(key.type());
        boolean byEither = key.type() instanceof Json;
        if (byEither) {
            return document.sharedBy(json -> key.sharedBy(step -> Choice.among(
                    List.of(), List.of(get(json, Coercions.text(step)), get(json, step.attempt(Coercions::whole))))));
        }
        return Rowwise.of(
                VARIANT, List.of(document, byIndex ? Coercions.whole(key) : Coercions.text(key)), (row, result) -> {
                    byte[] json = row.bytes(0);
                    int at = byIndex
                            ? JsonBytes.element(json, row.start(0), row.end(0), row.whole(1))
                            : JsonBytes.member(json, row.start(0), row.end(0), row.bytes(1), row.start(1), row.end(1));
                    appendPart(row, at, result);
                });
    }

    private static Term getIgnoringCase(Arguments call) {
        return Rowwise.of(VARIANT, List.of(call.document(0), call.text(1)), (row, result) -> {
            int at = JsonBytes.memberIgnoringCase(row.bytes(0), row.start(0), row.end(0), row.text(1));
            appendPart(row, at, result);
        });
    }

    /** Appends the value that starts at an offset of the first argument. */
    private static void appendPart(Row row, int at, Column result) {
        byte[] json = row.bytes(0);
        if (at == JsonBytes.ABSENT) {
            result.appendNull();
        } else {
            ((TextColumn) result).append(json, at, JsonBytes.valueEnd(json, at, row.end(0)));
        }
    }

    static Term blankAsNull(Term text) {
        return Rowwise.of(VARCHAR, List.of(text), (row, result) -> {
            int at = row.start(0);
            while (at < row.end(0) && Character.isWhitespace(row.bytes(0)[at])) {
                at++;
            }
            if (at == row.end(0)) {
                result.appendNull();
            } else {
                row.copy(0, result);
            }
        });
    }

    private static Term parse(Term text) {
        return Coercions.document(blankAsNull(text));
    }

    /** What a parser finds wrong with the text, or NULL. */
    static Term mistakeIn(Term text, Rowwise.Formula parser) {
        return Rowwise.map(VARCHAR, List.of(blankAsNull(text)), row -> {
            try {
                parser.compute(row);
                return null;
            } catch (BadValue malformed) {
                return malformed.getMessage();
            }
        });
    }

    private static byte[] normalize(Row row) {
        return JsonText.normalize(row.paddedBytes(0), 0, row.length(0), JsonText.Kind.ANY);
    }

    private static Term getPath(Arguments call) {
        String path = call.literalText(1);
        Term value = call.document(0);
        Matcher step = PATH_STEP.matcher(path).useAnchoringBounds(false);
        for (int at = 0, steps = 0; at < path.length() || steps == 0; at = step.end(), steps++) {
            if (steps == MAX_PATH_STEPS || !step.region(at, path.length()).lookingAt()) {
                throw call.wrong(1, "a path such as 'a.b[0]', of at most " + MAX_PATH_STEPS + " steps");
            }
            Optional<String> name = Stream.of("bracketed", "quoted", "bare")
                    .map(step::group)
                    .filter(Objects::nonNull)
                    .findFirst();
            value = get(value, name.map(Term::text).orElseGet(() -> Term.number(Long.parseLong(step.group("index")))));
        }
        return value;
    }

    private static void array(Row row, Column result) {
        TextBuffer buffer = row.buffer().appendByte('[');
        for (int element = 0; element < row.size(); element++) {
            appendValue(element == 0 ? buffer : buffer.appendByte(','), row, element);
        }
        buffer.appendByte(']').writeTo(result);
    }

    private static Term object(Arguments call, boolean keepsNulls) {
        if (call.size() % 2 != 0) {
            throw SqlException.invalid(
                    call.function() + " takes keys and values in pairs, but the last key has no value.");
        }
        List<Term> pairs = IntStream.range(0, call.size())
                .mapToObj(index -> index % 2 == 0 ? call.text(index) : call.variant(index))
                .toList();
        return Rowwise.includingNulls(OBJECT, pairs, (row, result) -> {
            JsonObject object = new JsonObject();
            long size = 0;
            for (int key = 0; key < row.size(); key += 2) {
                if (row.isNull(key) || (row.isNull(key + 1) && !keepsNulls)) {
                    continue;
                }
                if (object.has(row.text(key))) {
                    throw row.refuse(key, "is a key twice in one object. Give each value its own key.");
                }
                size += row.length(key) + (row.isNull(key + 1) ? 0 : row.length(key + 1));
                Results.checkValueSize(size);
                object.put(row.text(key), row.isNull(key + 1) ? null : row.text(key + 1));
            }
            row.buffer().append(object.toString()).writeTo(result);
        });
    }

    private static void appendValue(TextBuffer buffer, Row row, int argument) {
        if (row.isNull(argument)) {
            buffer.append("null");
        } else {
            buffer.append(row, argument);
        }
    }

    private static void defineTest(Library library, String names, Set<String> types) {
        library.define(
                names,
                1,
                1,
                call -> Rowwise.map(
                        BOOLEAN,
                        List.of(call.variant(0)),
                        row -> types.contains(typeOf(call.get(0).type(), row))));
    }

    /** JSON has no dates, times or bytes, so only an argument that is not yet a VARIANT can be known as one. */
    private static String typeOf(ColumnType declared, Row row) {
        if (TypeRules.isTemporal(declared) || declared instanceof Binary) {
            return declared.toString().replaceFirst("\\(.*", "");
        }
        return declared instanceof Real
                ? "DOUBLE"
                : switch (first(row)) {
                    case '{' -> "OBJECT";
                    case '[' -> "ARRAY";
                    case '"' -> "VARCHAR";
                    case 't', 'f' -> "BOOLEAN";
                    case 'n' -> "NULL_VALUE";
                    default -> typeOfNumber(row.text(0));
                };
    }

    private static String typeOfNumber(String number) {
        if (number.contains("e") || number.contains("E")) {
            return "DOUBLE";
        }
        return number.matches("-?[0-9]+([.]0+)?") ? "INTEGER" : "DECIMAL";
    }

    private static char first(Row row) {
        return (char) row.bytes(0)[row.start(0)];
    }
}
