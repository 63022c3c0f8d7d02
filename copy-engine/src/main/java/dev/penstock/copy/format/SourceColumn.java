package dev.penstock.copy.format;

import dev.penstock.store.types.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A column that a file declares, in a header or a schema.
 *
 * @param type null if the file does not say
 */
public record SourceColumn(String name, @Nullable ColumnType type, boolean nullable) {}
