/** In-memory columns in Arrow's layout, which all modules use to pass rows. Start with {@link ColumnBatch}. */
package dev.penstock.store.columns;
