package dev.penstock.service.statements.objects;

import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Schema;

/** Executes DROP on a draft of the definitions. */
public final class DropStatement {
    private DropStatement() {}

    /** Returns the status message. */
    public static String drop(DraftEditor editor, Statement.Drop drop) {
        Definition dropped = editor.find(
                        DefinitionKinds.of(drop.kind(), drop.name(), editor.draft()), drop.name(), drop.ifExists())
                .orElse(null);
        if (dropped == null) {
            return "Drop statement executed successfully (" + drop.name().last() + " already dropped).";
        }
        editor.draft().remove(dropped);
        for (Draft.Change change : editor.draft().changes()) {
            Definition lost = change.subject();
            if (drop.restrict() && !lost.equals(dropped) && !(lost instanceof Schema)) {
                throw SqlException.invalid(
                        dropped.name() + " still holds " + lost.name() + ". Leave RESTRICT out to drop that too.",
                        drop.name().position());
            }
            if (DraftEditor.isConfigured(lost)) {
                editor.notices()
                        .add("The config declares " + Definition.kindName(lost.getClass()) + " " + lost.name()
                                + ", so it returns when the config is next applied.");
            }
        }
        keepSessionsUsable(editor);
        return dropped.name().last() + " successfully dropped.";
    }

    /** Recreates the default schema if it was dropped, and moves the session out of a dropped schema. */
    private static void keepSessionsUsable(DraftEditor editor) {
        QualifiedName start = Namespace.DEFAULT.schemaName();
        for (Definition needed : Definitions.initial().all(Definition.class)) {
            if (editor.draft().find(needed.getClass(), needed.name()).isEmpty()) {
                editor.draft().put(needed);
                if (needed instanceof Schema) {
                    editor.notices().add(start + " is there again, empty, since sessions and the config start in it.");
                }
            }
        }
        QualifiedName current = editor.namespace().schemaName();
        if (editor.draft().find(Schema.class, current).isEmpty()) {
            QualifiedName sibling = current.parent().child(Namespace.PUBLIC);
            editor.session().use(editor.draft().find(Schema.class, sibling).isPresent() ? sibling : start);
            editor.notices()
                    .add("The current schema is now " + editor.namespace().schemaName() + ".");
        }
    }
}
