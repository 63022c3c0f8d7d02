package dev.penstock.sql.tree;

/** An entry of ORDER BY. Where the statement is silent, NULL sorts as the highest value. */
public record SortKey(Expression expression, boolean descending, boolean nullsFirst) {}
