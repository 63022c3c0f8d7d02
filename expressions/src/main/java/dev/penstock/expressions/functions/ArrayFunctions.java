package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.ARRAY;
import static dev.penstock.expressions.types.TypeRules.VARCHAR;

import dev.penstock.expressions.kernels.JsonBytes;
import dev.penstock.expressions.kernels.Results;
import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.kernels.TextBuffer;
import dev.penstock.expressions.tree.Term;
import dev.penstock.store.columns.Column;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Functions that build, cut and rearrange arrays. Positions count from 0, and from the end if they are negative. JSON has
 * one null, so a NULL element is {@code null}.
 */
final class ArrayFunctions {
    static final String NULL = "null";

    private ArrayFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define(
                "ARRAY_APPEND", 2, 2, call -> withElement(call, (row, elements) -> elements.add(valueOrNull(row, 1))));
        registry.define(
                "ARRAY_PREPEND",
                2,
                2,
                call -> withElement(call, (row, elements) -> elements.add(0, valueOrNull(row, 1))));
        registry.define(
                "ARRAY_INSERT",
                3,
                3,
                call -> Calls.mapIncludingNulls(
                        ARRAY,
                        List.of(array(call, 0), call.whole(1), call.variant(2)),
                        row -> (row.isNull(0) || row.isNull(1))
                                ? null
                                : toJson(insert(elements(row, 0), row.whole(1), valueOrNull(row, 2)))));
        registry.define(
                "ARRAY_CAT",
                2,
                2,
                call -> ofElements(
                        List.of(array(call, 0), array(call, 1)), (row, elements) -> elements.addAll(elements(row, 1))));
        registry.define("ARRAY_COMPACT", 1, 1, call -> compact(array(call, 0)));
        registry.define(
                "ARRAY_CONSTRUCT_COMPACT", 0, FunctionRegistry.MANY, call -> compact(JsonFunctions.construct(call)));
        registry.define(
                "ARRAY_REVERSE",
                1,
                1,
                call -> ofElements(List.of(array(call, 0)), (row, elements) -> Collections.reverse(elements)));
        registry.define(
                "ARRAY_REMOVE_AT",
                2,
                2,
                call -> ofElements(List.of(array(call, 0), call.whole(1)), (row, elements) -> {
                    long index = fromStart(row.whole(1), elements);
                    if (index >= 0 && index < elements.size()) {
                        elements.remove((int) index);
                    }
                }));
        registry.define(
                "ARRAY_SLICE",
                3,
                3,
                call -> Calls.map(ARRAY, List.of(array(call, 0), call.whole(1), call.whole(2)), row -> {
                    List<String> elements = elements(row, 0);
                    long from = Math.max(fromStart(row.whole(1), elements), 0);
                    long to = Math.min(fromStart(row.whole(2), elements), elements.size());
                    return toJson(from < to ? elements.subList((int) from, (int) to) : List.of());
                }));
        registry.define(
                "ARRAY_FLATTEN", 1, 1, call -> Calls.map(ARRAY, List.of(array(call, 0)), ArrayFunctions::flatten));
        registry.define(
                "ARRAY_GENERATE_RANGE",
                2,
                3,
                call -> Calls.of(
                        ARRAY, List.of(call.whole(0), call.whole(1), call.wholeOr(2, 1)), ArrayFunctions::range));
        registry.define(
                "ARRAY_TO_STRING",
                2,
                2,
                call -> Calls.of(VARCHAR, List.of(array(call, 0), call.text(1)), ArrayFunctions::join));
    }

    /** An argument as an array. As in Snowflake, any other VARIANT becomes an array of one element. */
    static Term array(Arguments call, int index) {
        Term document = call.document(index);
        return document.type().equals(ARRAY) ? document : JsonFunctions.toArray(document);
    }

    /** The JSON text of each element of an argument, in a list that the caller may change. */
    static List<String> elements(Row row, int argument) {
        return JsonBytes.elements(row.bytes(argument), row.start(argument), row.end(argument));
    }

    static String toJson(Collection<String> elements) {
        return "[" + String.join(",", elements) + "]";
    }

    /** A function that changes the elements of its first argument. It is NULL where any argument is. */
    static Term ofElements(List<Term> arguments, BiConsumer<Row, List<String>> change) {
        return Calls.map(ARRAY, arguments, row -> changed(row, change));
    }

    static String valueOrNull(Row row, int argument) {
        return row.isNull(argument) ? NULL : row.text(argument);
    }

    private static Term withElement(Arguments call, BiConsumer<Row, List<String>> change) {
        return Calls.mapIncludingNulls(
                ARRAY, List.of(array(call, 0), call.variant(1)), row -> row.isNull(0) ? null : changed(row, change));
    }

    private static String changed(Row row, BiConsumer<Row, List<String>> change) {
        List<String> elements = elements(row, 0);
        change.accept(row, elements);
        return toJson(elements);
    }

    private static Term compact(Term array) {
        return ofElements(List.of(array), (row, elements) -> elements.removeIf(NULL::equals));
    }

    private static long fromStart(long position, List<String> elements) {
        return position < 0 ? position + elements.size() : position;
    }

    /** A position beyond either end puts nulls between the new element and the others. */
    private static List<String> insert(List<String> elements, long position, String value) {
        long index = fromStart(position, elements);
        long gap = index < 0 ? Math.negateExact(index) : Math.max(index - elements.size(), 0);
        Results.checkValueSize(Math.min(gap, Integer.MAX_VALUE) * (NULL.length() + 1));
        elements.addAll(index < 0 ? 0 : elements.size(), Collections.nCopies((int) gap, NULL));
        elements.add((int) Math.max(index, 0), value);
        return elements;
    }

    private static @Nullable String flatten(Row row) {
        List<String> contents = new ArrayList<>();
        for (String element : elements(row, 0)) {
            if (element.equals(NULL)) {
                return null;
            }
            if (!element.startsWith("[")) {
                throw row.refuse(0, "has an element that is no array. ARRAY_FLATTEN takes an array of arrays.");
            }
            if (!element.equals("[]")) {
                contents.add(element.substring(1, element.length() - 1));
            }
        }
        return toJson(contents);
    }

    private static void range(Row row, Column result) {
        long step = row.whole(2);
        if (step == 0) {
            throw row.refuse(2, "is no step for a range. Use a number other than 0.");
        }
        long count = row.decimal(1)
                .subtract(row.decimal(0))
                .divide(row.decimal(2), 0, RoundingMode.CEILING)
                .max(BigDecimal.ZERO)
                .min(BigDecimal.valueOf(Integer.MAX_VALUE))
                .longValue();
        Results.checkValueSize(2 * count);
        TextBuffer buffer = row.buffer().appendByte('[');
        for (long index = 0; index < count; index++) {
            (index == 0 ? buffer : buffer.appendByte(',')).appendDigits(row.whole(0) + index * step);
        }
        buffer.appendByte(']').writeTo(result);
    }

    /** A null is written as empty text. */
    private static void join(Row row, Column result) {
        TextBuffer buffer = row.buffer();
        List<String> elements = elements(row, 0);
        for (int index = 0; index < elements.size(); index++) {
            (index == 0 ? buffer : buffer.append(row, 1))
                    .append(Objects.requireNonNullElse(JsonBytes.asText(elements.get(index)), ""));
        }
        buffer.writeTo(result);
    }
}
