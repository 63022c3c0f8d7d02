package dev.penstock.store.definitions;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The full name of an object: one part for a database, two for a schema, three for what a schema holds.
 *
 * @param session the key of the session that owns a temporary object, or null for a permanent one
 */
public record QualifiedName(
        List<String> parts,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String session) {
    private static final Pattern BARE = Pattern.compile("[A-Z_][A-Z0-9_$]*");

    public QualifiedName {
        parts = List.copyOf(parts);
    }

    public QualifiedName(List<String> parts) {
        this(parts, null);
    }

    public static QualifiedName of(String... parts) {
        return new QualifiedName(List.of(parts));
    }

    public boolean temporary() {
        return session != null;
    }

    /** Whether the text is what {@link #toString} gives for a temporary name. */
    public static boolean isTemporary(String text) {
        return text.endsWith("/");
    }

    /** The name of a session's temporary object, or with null, of the permanent one. */
    public QualifiedName inSession(@Nullable String key) {
        return new QualifiedName(parts, key);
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

    /** The name as SQL spells it. The catalog keys on this text, so it must never change. A temporary name ends with a SQL comment, which gives it a load history of its own and still parses as a name. */
    @Override
    public String toString() {
        return parts.stream()
                .map(part -> BARE.matcher(part).matches() ? part : '"' + part.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining(".", "", session == null ? "" : " /* temporary " + session + " */"));
    }
}
