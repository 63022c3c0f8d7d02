package dev.penstock.store.definitions;

import dev.penstock.store.types.ColumnType;

/**
 * The definition of a sequence. Its counter is kept apart, under its id.
 *
 * @param ordered whether later statements get later values on every node, so that no node may reserve values ahead
 */
public record Sequence(QualifiedName name, long id, long start, long step, boolean ordered, String comment)
        implements Definition {
    /** A stand-in for a column that this sequence fills, so that it can be numbered as an AUTOINCREMENT column is. */
    public TableColumn numbering(String column, ColumnType type) {
        return new TableColumn(
                id, column, type, true, null, new TableColumn.AutoIncrement(start, step, this), "", null);
    }
}
