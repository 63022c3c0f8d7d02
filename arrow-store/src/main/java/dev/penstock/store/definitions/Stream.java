package dev.penstock.store.definitions;

import java.util.Optional;

/**
 * The definition of a stream, which gives the changes of a table that it has not given before.
 *
 * @param id never reused; its position is recorded under it
 * @param tableName the last known name of the table, for messages once the table is gone
 */
public record Stream(
        QualifiedName name,
        long id,
        long tableId,
        QualifiedName tableName,
        boolean appendOnly,
        boolean showInitialRows,
        String comment)
        implements Definition {
    /** The name under which it holds its table's past. */
    public String holder() {
        return "stream " + id;
    }

    /** Its table, under whatever name that has now. Empty if the table was dropped or replaced. */
    public Optional<Table> table(Definitions definitions) {
        return definitions
                .find(Table.class, tableName)
                .filter(table -> table.id() == tableId)
                .or(() -> definitions.all(Table.class).stream()
                        .filter(table -> table.id() == tableId)
                        .findFirst());
    }

    public Stream withTableName(QualifiedName table) {
        return new Stream(name, id, tableId, table, appendOnly, showInitialRows, comment);
    }

    public Stream withComment(String text) {
        return new Stream(name, id, tableId, tableName, appendOnly, showInitialRows, text);
    }
}
