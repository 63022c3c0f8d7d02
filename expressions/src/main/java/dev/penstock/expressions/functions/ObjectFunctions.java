package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.ARRAY;
import static dev.penstock.expressions.types.TypeRules.OBJECT;

import dev.penstock.expressions.kernels.JsonBytes;
import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.tree.Term;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that list, add and remove the members of objects. Their results have the keys in sorted order. */
final class ObjectFunctions {
    private ObjectFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define(
                "OBJECT_KEYS",
                1,
                1,
                call -> Calls.map(
                        ARRAY,
                        List.of(object(call)),
                        row -> ArrayFunctions.toJson(members(row).keySet().stream()
                                .map(JsonBytes::quote)
                                .toList())));
        registry.define(
                "OBJECT_INSERT",
                3,
                4,
                call -> Calls.mapIncludingNulls(
                        OBJECT,
                        List.of(
                                object(call),
                                call.text(1),
                                call.variant(2),
                                call.size() > 3 ? Coercions.condition(call.get(3)) : Term.bool(false)),
                        ObjectFunctions::insert));
        registry.define("OBJECT_DELETE", 2, FunctionRegistry.MANY, call -> selectKeys(call, false));
        registry.define("OBJECT_PICK", 2, FunctionRegistry.MANY, call -> selectKeys(call, true));
        registry.define(
                "ARRAYS_TO_OBJECT",
                2,
                2,
                call -> Calls.map(
                        OBJECT,
                        List.of(ArrayFunctions.array(call, 0), ArrayFunctions.array(call, 1)),
                        ObjectFunctions::zip));
    }

    private static Term object(Arguments call) {
        return Calls.of(OBJECT, List.of(call.document(0)), (row, result) -> {
            switch (row.bytes(0)[row.start(0)]) {
                case '{' -> row.copy(0, result);
                case 'n' -> result.appendNull();
                default ->
                    throw row.refuse(
                            0, "is no object, which " + call.function() + " needs. Use AS_OBJECT to get NULL.");
            }
        });
    }

    private static SortedMap<String, String> members(Row row) {
        return JsonBytes.members(row.bytes(0), row.start(0), row.end(0));
    }

    private static String toJson(Map<String, String> members) {
        JsonObject object = new JsonObject();
        members.forEach(object::put);
        return object.toString();
    }

    /** A NULL key or value adds nothing, and when updating, a NULL value removes the key. */
    private static @Nullable String insert(Row row) {
        if (row.isNull(0)) {
            return null;
        }
        Map<String, String> members = members(row);
        if (!row.isNull(1)) {
            if (members.remove(row.text(1)) != null && (row.isNull(3) || !row.bool(3))) {
                throw row.refuse(1, "is a key that the object already has. Add TRUE as a last argument to update it.");
            }
            if (!row.isNull(2)) {
                members.put(row.text(1), row.text(2));
            }
        }
        return toJson(members);
    }

    /** Keeps the listed keys, or all others. The keys are texts, or arrays of them. */
    private static Term selectKeys(Arguments call, boolean keepsListed) {
        List<Term> arguments = Stream.concat(
                        Stream.of(object(call)),
                        IntStream.range(1, call.size()).mapToObj(index -> JsonFunctions.toArray(call.variant(index))))
                .toList();
        return Calls.mapIncludingNulls(OBJECT, arguments, row -> {
            if (row.isNull(0)) {
                return null;
            }
            Set<@Nullable String> listed = new HashSet<>();
            for (int index = 1; index < row.size(); index++) {
                if (!row.isNull(index)) {
                    ArrayFunctions.elements(row, index).forEach(key -> listed.add(JsonBytes.asText(key)));
                }
            }
            Map<String, String> members = members(row);
            members.keySet().removeIf(key -> listed.contains(key) != keepsListed);
            return toJson(members);
        });
    }

    /** Pairs an array of keys with an array of values. A null key is left out. */
    private static String zip(Row row) {
        List<String> keys = ArrayFunctions.elements(row, 0);
        List<String> values = ArrayFunctions.elements(row, 1);
        if (keys.size() != values.size()) {
            throw row.refuse(
                    0, "has " + keys.size() + " keys for " + values.size() + " values. Give arrays of the same size.");
        }
        Map<String, String> members = new HashMap<>();
        for (int index = 0; index < keys.size(); index++) {
            String key = JsonBytes.asText(keys.get(index));
            if (key != null && (!keys.get(index).startsWith("\"") || members.put(key, values.get(index)) != null)) {
                throw row.refuse(0, "has a key that is repeated or is no string. Give each value a string of its own.");
            }
        }
        return toJson(members);
    }
}
