package dev.penstock.sql.tree;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A type as written: in upper case, with one space between words. Equality ignores the position. */
public record TypeName(String name, List<Integer> arguments, Position position) {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TypeName type && name.equals(type.name) && arguments.equals(type.arguments);
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, arguments);
    }
}
