package dev.penstock.expressions.functions;

import dev.penstock.sql.tree.Expression;
import java.util.Optional;

/** Says which parts of an expression the caller supplies as columns. */
@FunctionalInterface
public interface Inputs {
    /**
     * Offered each column reference, {@code $n} and path, outermost first. A path that is declined is evaluated on its
     * operand; any other is an unknown identifier.
     */
    Optional<Input> bind(Expression expression);
}
