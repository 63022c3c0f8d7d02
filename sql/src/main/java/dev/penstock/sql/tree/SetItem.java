package dev.penstock.sql.tree;

/** One {@code column = value} of a SET clause. The column may be qualified, and the value may be {@link Expression.Default}. */
public record SetItem(Name column, Expression value) {}
