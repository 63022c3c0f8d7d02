/** {@link ColumnType} lists the types that a column can have. */
package dev.penstock.store.types;
