package dev.penstock.query.external;

import org.jspecify.annotations.Nullable;

/**
 * An argument of a table function. The value is a constant in the form that {@link Rows} gives, a {@link Name} where a
 * bare name was written, or a list of these where they stood in parentheses.
 */
public record TableFunctionArgument(
        @Nullable String name, @Nullable Object value) {}
