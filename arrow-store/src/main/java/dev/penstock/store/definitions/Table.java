package dev.penstock.store.definitions;

import dev.penstock.store.types.ColumnType;
import java.util.List;

/**
 * A table's shape.
 *
 * @param id never reused, so a table created again under the same name is another table
 * @param generation owns the segments; a table is emptied by giving it a new one
 */
public record Table(
        QualifiedName name,
        long id,
        long generation,
        List<TableColumn> columns,
        Compression compression,
        String comment)
        implements Definition {
    public enum Compression {
        LZ4,
        ZSTD
    }

    public List<ColumnType> types() {
        return columns.stream().map(TableColumn::type).toList();
    }
}
