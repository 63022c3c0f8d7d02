package dev.penstock.sql.tree;

import org.jspecify.annotations.Nullable;

/** An entry of a select list. */
public sealed interface SelectItem {
    /** {@code *} or {@code t.*}. */
    record AllColumns(@Nullable Name table, Position position) implements SelectItem {}

    /** {@code text} is the expression's source, after which a column with no alias is named. */
    record Single(Expression expression, @Nullable String alias, String text) implements SelectItem {}
}
