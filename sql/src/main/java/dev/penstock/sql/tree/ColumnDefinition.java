package dev.penstock.sql.tree;

import org.jspecify.annotations.Nullable;

/** A column of CREATE TABLE or ADD COLUMN. It never has both a default and an autoincrement. */
public record ColumnDefinition(
        String name,
        TypeName type,
        boolean nullable,
        @Nullable Default defaultValue,
        @Nullable Autoincrement autoincrement,
        @Nullable String comment,
        Position position) {
    /** {@code text} is the expression's source. */
    public record Default(Expression expression, String text) {}

    /** The increment is never zero. */
    public record Autoincrement(long start, long increment) {}
}
