package dev.penstock.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object's name in one to three parts, the unquoted ones in upper case. Equality ignores the position. */
public record Name(List<String> parts, Position position) {
    public Name {
        parts = List.copyOf(parts);
    }

    /** The name without its database and schema. */
    public String last() {
        return parts.get(parts.size() - 1);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Name name && parts.equals(name.parts);
    }

    @Override
    public int hashCode() {
        return parts.hashCode();
    }

    @Override
    public String toString() {
        return String.join(".", parts);
    }
}
