package dev.penstock.query.rows;

import dev.penstock.store.types.ColumnType;

/** A column of a result. */
public record ResultColumn(String name, ColumnType type) {}
