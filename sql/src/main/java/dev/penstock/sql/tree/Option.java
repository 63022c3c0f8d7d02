package dev.penstock.sql.tree;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@code NAME = value} pair, not yet validated. An unquoted name is upper-cased. Equality ignores the position. */
public record Option(String name, OptionValue value, Position position) {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Option option && name.equals(option.name) && value.equals(option.value);
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, value);
    }
}
