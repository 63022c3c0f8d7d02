package dev.penstock.store.definitions;

import dev.penstock.store.types.ColumnType;
import java.util.List;

/**
 * The definition of a view: a stored query, whose short names are looked up in the view's own schema.
 *
 * @param secure whether only admins may see the query's text
 */
public record View(QualifiedName name, String query, List<View.Column> columns, boolean secure, String comment)
        implements Definition {
    /** {@code source} is the column's name in the query's result. */
    public record Column(String name, String source, ColumnType type, String comment) {
        public Column withType(ColumnType changed) {
            return new Column(name, source, changed, comment);
        }

        public Column withComment(String changed) {
            return new Column(name, source, type, changed);
        }
    }

    public View withColumns(List<Column> changed) {
        return new View(name, query, List.copyOf(changed), secure, comment);
    }

    /** The columns as listings show them, beside those of tables. */
    public List<TableColumn> asTableColumns() {
        return columns.stream()
                .map(column ->
                        new TableColumn(0, column.name(), column.type(), true, null, null, column.comment(), null))
                .toList();
    }
}
