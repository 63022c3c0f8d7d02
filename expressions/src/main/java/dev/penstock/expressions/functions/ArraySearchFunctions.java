package dev.penstock.expressions.functions;

import static dev.penstock.expressions.functions.ArrayFunctions.NULL;
import static dev.penstock.expressions.functions.ArrayFunctions.array;
import static dev.penstock.expressions.functions.ArrayFunctions.elements;
import static dev.penstock.expressions.functions.ArrayFunctions.ofElements;
import static dev.penstock.expressions.types.TypeRules.ARRAY;
import static dev.penstock.expressions.types.TypeRules.BOOLEAN;
import static dev.penstock.expressions.types.TypeRules.INT;
import static dev.penstock.expressions.types.TypeRules.VARIANT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.kernels.JsonKeys;
import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.tree.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Functions that search, sort or match the elements of arrays. Elements compare as VARIANTs do, by {@link JsonKeys}. */
final class ArraySearchFunctions {
    private ArraySearchFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define(
                "ARRAY_CONTAINS",
                2,
                2,
                call -> Calls.mapIncludingNulls(BOOLEAN, List.of(call.variant(0), array(call, 1)), row -> {
                    boolean found = indexOf(row) >= 0;
                    return (row.isNull(1) || (row.isNull(0) && !found)) ? null : found;
                }));
        registry.define(
                "ARRAY_POSITION",
                2,
                2,
                call -> Calls.mapIncludingNulls(INT, List.of(call.variant(0), array(call, 1)), row -> {
                    int index = indexOf(row);
                    return index < 0 ? null : index;
                }));
        registry.define(
                "ARRAY_REMOVE",
                2,
                2,
                call -> ofElements(
                        List.of(array(call, 0), Comparisons.equalityKey(call.variant(1))), (row, elements) -> {
                            String unwanted = row.text(1);
                            elements.removeIf(
                                    element -> JsonKeys.canonical(element).equals(unwanted));
                        }));
        registry.define(
                "ARRAY_DISTINCT",
                1,
                1,
                call -> ofElements(List.of(array(call, 0)), (row, elements) -> {
                    Set<String> seen = new HashSet<>();
                    elements.removeIf(element -> !seen.add(JsonKeys.canonical(element)));
                }));
        registry.define("ARRAY_INTERSECTION", 2, 2, call -> pairOff(call, true));
        registry.define("ARRAY_EXCEPT", 2, 2, call -> pairOff(call, false));
        registry.define(
                "ARRAYS_OVERLAP",
                2,
                2,
                call -> Calls.test(
                        List.of(pairOff(call, true)), row -> !row.text(0).equals("[]")));
        registry.define("ARRAY_MIN", 1, 1, call -> first(call, false));
        registry.define("ARRAY_MAX", 1, 1, call -> first(call, true));
        registry.define("ARRAY_SORT", 1, 3, ArraySearchFunctions::sort);
    }

    /** The index of the first argument in the second, or -1. A NULL finds a null. */
    private static int indexOf(Row row) {
        return row.isNull(1)
                ? -1
                : elements(row, 1).stream()
                        .map(JsonKeys::canonical)
                        .toList()
                        .indexOf(JsonKeys.canonical(ArrayFunctions.valueOrNull(row, 0)));
    }

    /** Pairs each element of the first array with an equal one of the second, and keeps the paired ones or the others. */
    private static Term pairOff(Arguments call, boolean keepsPaired) {
        return ofElements(List.of(array(call, 0), array(call, 1)), (row, elements) -> {
            Map<String, Integer> unpaired = new HashMap<>();
            elements(row, 1).forEach(element -> unpaired.merge(JsonKeys.canonical(element), 1, Integer::sum));
            elements.removeIf(
                    element -> (unpaired.merge(JsonKeys.canonical(element), -1, Integer::sum) >= 0) != keepsPaired);
        });
    }

    private static Term first(Arguments call, boolean descending) {
        return Calls.map(
                VARIANT,
                List.of(array(call, 0)),
                row -> sortedWithoutNulls(elements(row, 0), descending).stream()
                        .findFirst()
                        .orElse(null));
    }

    /** Unless the third argument says otherwise, nulls come last in ascending order and first in descending order. */
    private static Term sort(Arguments call) {
        Term ascending = call.size() > 1 ? Coercions.condition(call.get(1)) : Term.bool(true);
        Term nullsFirst = call.size() > 2 ? Coercions.condition(call.get(2)) : Logic.not(ascending);
        return Calls.map(ARRAY, List.of(array(call, 0), ascending, nullsFirst), row -> {
            List<String> elements = elements(row, 0);
            List<String> sorted = new ArrayList<>(sortedWithoutNulls(elements, !row.bool(1)));
            sorted.addAll(row.bool(2) ? 0 : sorted.size(), Collections.nCopies(elements.size() - sorted.size(), NULL));
            return ArrayFunctions.toJson(sorted);
        });
    }

    private static List<String> sortedWithoutNulls(List<String> elements, boolean descending) {
        Comparator<byte[]> order = Arrays::compareUnsigned;
        return elements.stream()
                .filter(element -> !element.equals(NULL))
                .map(element -> {
                    byte[] json = element.getBytes(UTF_8);
                    return Map.entry(JsonKeys.sortKey(json, 0, json.length).getBytes(UTF_8), element);
                })
                .sorted(Map.Entry.comparingByKey(descending ? order.reversed() : order))
                .map(Map.Entry::getValue)
                .toList();
    }
}
