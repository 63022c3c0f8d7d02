package dev.penstock.store.definitions;

import dev.penstock.store.types.ColumnType;

/** A column of a table. Segments know it by its id, which is never reused. */
public record TableColumn(long id, String name, ColumnType type, boolean nullable) {}
