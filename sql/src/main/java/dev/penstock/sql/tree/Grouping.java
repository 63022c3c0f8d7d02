package dev.penstock.sql.tree;

import java.util.List;

/** An entry of GROUP BY. */
public sealed interface Grouping {
    record All() implements Grouping {}

    /** An expression, or an integer that is a position in the select list. */
    record Key(Expression expression) implements Grouping {}

    record Rollup(List<Expression> keys) implements Grouping {}

    record Cube(List<Expression> keys) implements Grouping {}

    record Sets(List<List<Expression>> sets) implements Grouping {}
}
