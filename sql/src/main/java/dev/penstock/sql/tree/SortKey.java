package dev.penstock.sql.tree;

/** An entry of ORDER BY. Without NULLS FIRST or NULLS LAST, NULL sorts as the highest value. */
public record SortKey(Expression expression, boolean descending, boolean nullsFirst) {}
