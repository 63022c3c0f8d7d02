package dev.penstock.expressions.types;

import dev.penstock.store.types.ColumnType;

/** Something that has a SQL type: a node of the typed tree, as kernels see it. */
public interface Typed {
    ColumnType type();
}
