package dev.penstock.store.definitions;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The full name of an object: one part for a database, two for a schema, three for what a schema holds. */
public record QualifiedName(List<String> parts) {
    private static final Pattern BARE = Pattern.compile("[A-Z_][A-Z0-9_$]*");

    public QualifiedName {
        parts = List.copyOf(parts);
    }

    public static QualifiedName of(String... parts) {
        return new QualifiedName(List.of(parts));
    }

    public String last() {
        return parts.get(parts.size() - 1);
    }

    public QualifiedName parent() {
        return new QualifiedName(parts.subList(0, parts.size() - 1));
    }

    public QualifiedName child(String name) {
        return new QualifiedName(Stream.concat(parts.stream(), Stream.of(name)).toList());
    }

    public boolean isInside(QualifiedName container) {
        int depth = container.parts.size();
        return parts.size() > depth && parts.subList(0, depth).equals(container.parts);
    }

    /** The name as SQL spells it. The catalog keys on this text, so it must never change. */
    @Override
    public String toString() {
        return parts.stream()
                .map(part -> BARE.matcher(part).matches() ? part : '"' + part.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining("."));
    }
}
