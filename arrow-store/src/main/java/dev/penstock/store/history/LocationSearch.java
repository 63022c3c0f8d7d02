package dev.penstock.store.history;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A case-insensitive substring search on file locations, which matches any of its fragments. With no fragments, it
 * matches all.
 */
public record LocationSearch(List<String> fragments) {
    public static final LocationSearch ANY = new LocationSearch(List.of());

    /**
     * Returns an SQL condition that starts with AND. The function gives the parameter marker for each of the {@link
     * #patterns}.
     */
    public String andCondition(IntFunction<String> parameter) {
        return fragments.isEmpty()
                ? ""
                : IntStream.range(0, fragments.size())
                        .mapToObj(index -> "lower(location) LIKE lower(" + parameter.apply(index) + ") ESCAPE '!'")
                        .collect(Collectors.joining(" OR ", " AND (", ")"));
    }

    public List<String> patterns() {
        return fragments.stream()
                .map(fragment -> "%" + fragment.replaceAll("[!%_]", "!$0") + "%")
                .toList();
    }
}
