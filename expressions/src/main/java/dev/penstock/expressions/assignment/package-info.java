/**
 * Compiles an expression whose value goes into a column, as in a COPY's select list or a DEFAULT, and casts it to the
 * column's type. Read {@link dev.penstock.expressions.assignment.ExpressionCompiler} first.
 */
package dev.penstock.expressions.assignment;
