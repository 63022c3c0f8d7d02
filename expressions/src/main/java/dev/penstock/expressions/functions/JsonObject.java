package dev.penstock.expressions.functions;

import dev.penstock.expressions.kernels.JsonBytes;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds the text of a JSON object, with its keys sorted. */
final class JsonObject {
    private final SortedMap<String, String> members = new TreeMap<>();

    /** Sets a key to a value whose {@code toString} is JSON. */
    JsonObject put(String key, @Nullable Object json) {
        members.put(key, String.valueOf(json));
        return this;
    }

    JsonObject putText(String key, @Nullable String text) {
        return put(key, text == null ? null : JsonBytes.quote(text));
    }

    boolean has(String key) {
        return members.containsKey(key);
    }

    @Override
    public String toString() {
        return members.entrySet().stream()
                .map(member -> JsonBytes.quote(member.getKey()) + ":" + member.getValue())
                .collect(Collectors.joining(",", "{", "}"));
    }
}
