package dev.penstock.expressions.functions;

/** An expression that is compiled for a column of a table. Immutable, and shared among threads. */
@FunctionalInterface
public interface Assignment {
    Evaluator newEvaluator();
}
