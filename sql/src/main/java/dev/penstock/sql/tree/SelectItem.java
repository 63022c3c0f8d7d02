package dev.penstock.sql.tree;

import org.jspecify.annotations.Nullable;

/** An entry of a select list. */
public sealed interface SelectItem {
    /** {@code *} or {@code t.*}. */
    record AllColumns(@Nullable Name table, Position position) implements SelectItem {}

    /** One expression. {@code text} is its source, which names the column if there is no alias. */
    record Single(Expression expression, @Nullable String alias, String text) implements SelectItem {}
}
