package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Names;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Database;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Dropped;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Schema;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.retention.DroppedObjects;

/** Executes UNDROP on a draft of the definitions. It brings back the last of that name to be dropped or replaced. */
public record UndropStatement(DroppedObjects droppedObjects) {
    /** Returns the status message. */
    public String undrop(DraftEditor editor, Statement.Undrop undrop) {
        Class<? extends Definition> kind = DefinitionKinds.of(undrop.kind(), undrop.name(), editor.draft());
        Position position = undrop.name().position();
        if (kind != Table.class && kind != Schema.class && kind != Database.class) {
            throw SqlException.invalid(
                    "UNDROP takes a TABLE, SCHEMA or DATABASE. Create the " + Definition.kindName(kind) + " again.",
                    position);
        }
        QualifiedName name = editor.newName(kind, undrop.name());
        Dropped dropped = droppedObjects
                .latest(kind, name)
                .orElseThrow(() -> new SqlException(
                        "002003",
                        "42S02",
                        Names.title(kind) + " '" + name
                                + "' cannot be brought back. It was not dropped, or its DATA_RETENTION_TIME_IN_DAYS was 0 or has passed, or VACUUM or a full disk erased it.",
                        position));
        if (kind == Table.class) {
            requireNoTable(editor, name, position);
            editor.requireFreeName(kind, name, position);
        } else {
            requireEmpty(editor, kind, name, position);
            restoreContents(editor, dropped);
        }
        editor.draft().restore(dropped);
        return Names.title(kind) + " " + name.last() + " successfully restored.";
    }

    private void restoreContents(DraftEditor editor, Dropped container) {
        for (Dropped inside : droppedObjects.contentsOf(container)) {
            if (inside.isErased()) {
                editor.notices()
                        .add("Table " + inside.definition().name()
                                + " is not back, since its rows were no longer kept.");
            } else {
                editor.draft().restore(inside);
            }
        }
    }

    private static void requireNoTable(DraftEditor editor, QualifiedName name, Position position) {
        if (editor.draft().find(Table.class, name).isPresent()) {
            throw new SqlException(
                    "002002",
                    "42710",
                    "Table '" + name + "' already exists. RENAME it first. If you do not need it,"
                            + " SET its DATA_RETENTION_TIME_IN_DAYS = 0 and DROP it, so that it is not the one to come back.",
                    position);
        }
    }

    /** An empty one gives way, since OR REPLACE leaves one, and so does dropping the default schema. */
    private static void requireEmpty(
            DraftEditor editor, Class<? extends Definition> kind, QualifiedName name, Position position) {
        editor.draft().all(Definition.class).stream()
                .filter(object -> object.name().isInside(name)
                        && !(object instanceof Schema)
                        && !object.name().temporary())
                .findFirst()
                .ifPresent(object -> {
                    throw new SqlException(
                            "002002",
                            "42710",
                            Names.title(kind) + " '" + name + "' already exists, and holds " + object.name()
                                    + ". Empty it first, or UNDROP its tables one by one.",
                            position);
                });
    }
}
