package dev.penstock.expressions.assignment;

import dev.penstock.sql.tree.Expression;
import java.util.Optional;

/** Maps the column references of an expression to the columns that the caller will supply. */
@FunctionalInterface
public interface Inputs {
    /**
     * Called for each column reference, {@code $n} and path, outermost first. If the result is empty, a path is
     * evaluated on its operand, and any other reference is an error.
     */
    Optional<Input> bind(Expression expression);
}
