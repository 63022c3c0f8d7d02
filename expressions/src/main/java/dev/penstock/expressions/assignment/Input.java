package dev.penstock.expressions.assignment;

import dev.penstock.store.types.ColumnType;

/** A column that an expression reads. The slot is its index in the list that an {@link Evaluator} is given. */
public record Input(int slot, ColumnType type) {}
