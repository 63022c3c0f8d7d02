package dev.penstock.store.definitions;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_DEFAULT;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.Optional;

/**
 * The definition of a table.
 *
 * @param id never reused, so a table created again under the same name is another table
 * @param generation owns the segments; a table is emptied by giving it a new one
 * @param schemaEvolution whether loads may add columns
 */
public record Table(
        QualifiedName name,
        long id,
        long generation,
        List<TableColumn> columns,
        Compression compression,
        String comment,
        @JsonInclude(NON_DEFAULT) boolean schemaEvolution)
        implements Definition {
    public enum Compression {
        LZ4,
        ZSTD
    }

    public Table(
            QualifiedName name,
            long id,
            long generation,
            List<TableColumn> columns,
            Compression compression,
            String comment) {
        this(name, id, generation, columns, compression, comment, false);
    }

    public Table withColumns(List<TableColumn> changed) {
        return new Table(name, id, generation, List.copyOf(changed), compression, comment, schemaEvolution);
    }

    public Table withGeneration(long next) {
        return new Table(name, id, next, columns, compression, comment, schemaEvolution);
    }

    public Optional<TableColumn> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .findFirst();
    }

    public List<ColumnType> types() {
        return columns.stream().map(TableColumn::type).toList();
    }
}
