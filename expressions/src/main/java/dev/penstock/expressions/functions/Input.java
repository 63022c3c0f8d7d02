package dev.penstock.expressions.functions;

import dev.penstock.store.types.ColumnType;

/** A column that an expression reads: its place in the list that an {@link Evaluator} is given, and its type. */
public record Input(int slot, ColumnType type) {}
