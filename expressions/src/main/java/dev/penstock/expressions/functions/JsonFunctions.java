package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.ARRAY;
import static dev.penstock.expressions.types.TypeRules.INT;
import static dev.penstock.expressions.types.TypeRules.OBJECT;
import static dev.penstock.expressions.types.TypeRules.VARCHAR;
import static dev.penstock.expressions.types.TypeRules.VARIANT;

import dev.penstock.expressions.kernels.JsonBytes;
import dev.penstock.expressions.kernels.Results;
import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.kernels.TextBuffer;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.JsonText;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType.Json;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;

/** Functions of VARIANT, OBJECT and ARRAY values. */
final class JsonFunctions {
    private JsonFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.defineWithTry("PARSE_JSON", 1, call -> parse(call.text(0)));
        registry.define("CHECK_JSON", 1, 1, call -> parseError(call.text(0), JsonFunctions::normalize));
        registry.define("TO_JSON", 1, 1, call -> Calls.retyped(call.variant(0), VARCHAR));
        registry.define(
                "GET",
                2,
                2,
                call -> get(call.document(0), TypeRules.isTemporal(call.get(1).type()) ? call.text(1) : call.get(1)));
        registry.define("GET_IGNORE_CASE", 2, 2, JsonFunctions::getIgnoringCase);
        registry.define("GET_PATH", 2, 2, JsonFunctions::getPath);
        registry.define("TO_OBJECT", 1, 1, call -> call.cast(call.get(0), OBJECT));
        registry.define("TO_ARRAY", 1, 1, call -> toArray(call.variant(0)));
        registry.define(
                "ARRAY_SIZE",
                1,
                1,
                call -> Calls.map(
                        INT,
                        List.of(call.document(0)),
                        row -> first(row) == '[' ? JsonBytes.arraySize(row.bytes(0), row.start(0), row.end(0)) : null));
        registry.define("ARRAY_CONSTRUCT", 0, FunctionRegistry.MANY, JsonFunctions::construct);
        registry.define(
                "OBJECT_CONSTRUCT",
                FunctionDefinition.Kind.SCALAR_WITH_STAR,
                0,
                FunctionRegistry.MANY,
                call -> object(call, false));
        registry.define(
                "OBJECT_CONSTRUCT_KEEP_NULL",
                FunctionDefinition.Kind.SCALAR_WITH_STAR,
                0,
                FunctionRegistry.MANY,
                call -> object(call, true));
        registry.define(
                "STRIP_NULL_VALUE",
                1,
                1,
                call -> Calls.map(VARIANT, List.of(call.variant(0)), row -> first(row) == 'n' ? null : row.text(0)));
    }

    /** The array of a call's arguments. */
    static Term construct(Arguments call) {
        return Calls.includingNulls(
                ARRAY, IntStream.range(0, call.size()).mapToObj(call::variant).toList(), JsonFunctions::array);
    }

    /** An array as it is, NULL for JSON's null, and any other value as the only element of an array. */
    static Term toArray(Term variant) {
        return Calls.map(ARRAY, List.of(variant), row -> switch (first(row)) {
            case 'n' -> null;
            case '[' -> row.text(0);
            default -> "[" + row.text(0) + "]";
        });
    }

    /** A member by its name, or an element by its index. */
    static Term get(Term document, Term key) {
        if (key.type() instanceof Json) {
            return Calls.of(VARIANT, List.of(document, Coercions.text(key, ZoneOffset.UTC)), (row, result) -> {
                int at = JsonBytes.member(
                        row.bytes(0), row.start(0), row.end(0), row.bytes(1), row.start(1), row.end(1));
                boolean isIndex = first(row) == '[' && row.text(1).matches("[0-9]{1,18}([.]0*)?");
                appendPart(
                        row,
                        isIndex
                                ? JsonBytes.element(
                                        row.bytes(0), row.start(0), row.end(0), new BigDecimal(row.text(1)).longValue())
                                : at,
                        result);
            });
        }
        boolean byIndex = TypeRules.isNumber(key.type());
        return Calls.of(
                        VARIANT,
                        List.of(document, byIndex ? Coercions.whole(key) : Coercions.text(key, ZoneOffset.UTC)),
                        (row, result) -> {
                            byte[] json = row.bytes(0);
                            int at = byIndex
                                    ? JsonBytes.element(json, row.start(0), row.end(0), row.whole(1))
                                    : JsonBytes.member(
                                            json, row.start(0), row.end(0), row.bytes(1), row.start(1), row.end(1));
                            appendPart(row, at, result);
                        })
                .neverFailing();
    }

    private static Term getIgnoringCase(Arguments call) {
        return Calls.of(VARIANT, List.of(call.document(0), call.text(1)), (row, result) -> {
            int at = JsonBytes.memberIgnoringCase(row.bytes(0), row.start(0), row.end(0), row.text(1));
            appendPart(row, at, result);
        });
    }

    /** Appends the JSON value that starts at an offset of the first argument, or NULL if it is absent. */
    private static void appendPart(Row row, int at, Column result) {
        byte[] json = row.bytes(0);
        if (at == JsonBytes.ABSENT) {
            result.appendNull();
        } else {
            ((TextColumn) result).append(json, at, JsonBytes.valueEnd(json, at, row.end(0)));
        }
    }

    static Term blankAsNull(Term text) {
        return Calls.of(VARCHAR, List.of(text), (row, result) -> {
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

    /** The parser's error message for the text, or NULL if it parses. */
    static Term parseError(Term text, Calls.Formula parser) {
        return Calls.map(VARCHAR, List.of(blankAsNull(text)), row -> {
            try {
                parser.compute(row);
                return null;
            } catch (BadValueException malformed) {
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
        for (Expression.Path.Step step : PathText.parse(path).orElseThrow(() -> call.wrong(1, PathText.FORM))) {
            value = get(
                    value,
                    step instanceof Expression.Path.Key key
                            ? Term.text(key.name())
                            : Term.number(((Expression.Path.Index) step).index()));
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
        return Calls.includingNulls(OBJECT, pairs, (row, result) -> {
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

    static char first(Row row) {
        return (char) row.bytes(0)[row.start(0)];
    }
}
