package dev.penstock.service.statements.objects;

import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.ConfigTables;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;

/** Refuses changes to the tables and columns that the config declares, since its next start would undo them. */
final class DeclaredTables {
    private DeclaredTables() {}

    /** For a statement that takes a table's name away. */
    static void requireUndeclared(DraftEditor editor, QualifiedName table, Position position) {
        if (ConfigTables.of(editor.draft()).declares(table)) {
            throw refusal("table " + table, position);
        }
    }

    static void requireUndeclared(DraftEditor editor, Table table, Name column) {
        if (ConfigTables.of(editor.draft()).declares(table.name(), column.last())) {
            throw refusal("column " + column + " of " + table.name(), column.position());
        }
    }

    private static SqlException refusal(String subject, Position position) {
        return SqlException.invalid(
                "The config declares " + subject
                        + ", and the next start would undo this. Take the CREATE TABLE out of setup, which keeps the table"
                        + " and its rows, and apply the config. Then run this again, and put the CREATE TABLE back as it is to be.",
                position);
    }
}
