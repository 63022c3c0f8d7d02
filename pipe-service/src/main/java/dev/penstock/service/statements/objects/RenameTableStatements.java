package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Names;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.definitions.Table;

/** Executes ALTER TABLE … RENAME TO and SWAP WITH on a draft. A table keeps its id, and so its rows, past, streams and stage. */
public final class RenameTableStatements {
    private RenameTableStatements() {}

    public static String rename(DraftEditor editor, Statement.RenameTable rename) {
        editor.find(Table.class, rename.table(), rename.ifExists()).ifPresent(table -> {
            DeclaredTables.requireUndeclared(
                    editor, table.name(), rename.table().position());
            QualifiedName name = editor.newName(Table.class, rename.newName())
                    .inSession(table.name().session());
            editor.requireFreeName(Table.class, name, rename.newName().position());
            editor.draft().remove(table);
            putRenamed(editor.draft(), table, name);
        });
        return Result.DONE;
    }

    public static String swap(DraftEditor editor, Statement.SwapTables swap) {
        editor.find(Table.class, swap.table(), swap.ifExists()).ifPresent(table -> {
            Table other = Names.resolve(Table.class, swap.other(), editor.namespace(), editor.draft());
            if (other.equals(table)) {
                throw SqlException.invalid(
                        "Table " + table.name() + " cannot be swapped with itself.",
                        swap.other().position());
            }
            if (table.name().temporary() != other.name().temporary()) {
                throw SqlException.invalid(
                        "A temporary table cannot be swapped with a permanent one. Copy its rows with INSERT OVERWRITE.",
                        swap.other().position());
            }
            DeclaredTables.requireUndeclared(editor, table.name(), swap.table().position());
            DeclaredTables.requireUndeclared(editor, other.name(), swap.other().position());
            putRenamed(editor.draft(), table, other.name());
            putRenamed(editor.draft(), other, table.name());
        });
        return Result.DONE;
    }

    /** The table's streams learn the name too, so that they can say which table to UNDROP if it is dropped. */
    private static void putRenamed(Draft draft, Table table, QualifiedName name) {
        draft.put(table.withName(name));
        draft.all(Stream.class).stream()
                .filter(stream -> stream.tableId() == table.id())
                .forEach(stream -> draft.put(stream.withTableName(name)));
    }
}
