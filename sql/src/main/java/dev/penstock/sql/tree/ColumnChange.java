package dev.penstock.sql.tree;

import org.jspecify.annotations.Nullable;

/** One change of ALTER TABLE ... ALTER COLUMN. */
public sealed interface ColumnChange {
    /** The column's name, which has one part. */
    Name column();

    record SetNullable(Name column, boolean nullable) implements ColumnChange {}

    /** SET DEFAULT, or DROP DEFAULT if the value is null. */
    record SetDefault(Name column, ColumnDefinition.@Nullable Default value) implements ColumnChange {}

    record SetType(Name column, TypeName type) implements ColumnChange {}

    /** An empty text removes the comment. */
    record SetComment(Name column, String text) implements ColumnChange {}
}
