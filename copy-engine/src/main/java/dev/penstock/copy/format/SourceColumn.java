package dev.penstock.copy.format;

import dev.penstock.store.types.ColumnType;
import org.jspecify.annotations.Nullable;

/**
 * A column that a file declares, in a header or a schema.
 *
 * @param type null if the file does not say
 * @param mayBeFiner whether values may have more digits than the type keeps, as with Parquet's INT96
 */
public record SourceColumn(String name, @Nullable ColumnType type, boolean nullable, boolean mayBeFiner) {
    public SourceColumn(String name, @Nullable ColumnType type, boolean nullable) {
        this(name, type, nullable, false);
    }
}
