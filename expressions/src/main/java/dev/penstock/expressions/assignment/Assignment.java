package dev.penstock.expressions.assignment;

/** An expression compiled to fill a column of a table. Immutable and thread-safe. */
@FunctionalInterface
public interface Assignment {
    Evaluator newEvaluator();
}
