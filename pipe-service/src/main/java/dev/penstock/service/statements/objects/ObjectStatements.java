package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.SequenceNames;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.ObjectKind;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.OptionValue;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.sql.tree.TaskChange;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.DefinitionCopies;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Sequence;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.View;
import java.util.List;

/** Executes COMMENT ON and RENAME TO, which work alike on several kinds of object. Each method returns the status message. */
public final class ObjectStatements {
    private ObjectStatements() {}

    public static String comment(DraftEditor editor, Statement.CommentOn comment) {
        if (comment.kind() == ObjectKind.TASK) {
            Option option = new Option(
                    "COMMENT",
                    new OptionValue.Text(comment.text()),
                    comment.name().position());
            return new TaskStatements(editor, body -> List.of())
                    .alter(new Statement.AlterTask(
                            comment.name(), comment.ifExists(), new TaskChange.SetOptions(List.of(option))));
        }
        Class<? extends Definition> kind =
                DefinitionKinds.orView(comment.kind(), comment.name(), editor.namespace(), editor.draft());
        editor.find(kind, comment.name(), comment.ifExists())
                .ifPresent(object -> editor.draft()
                        .put(
                                comment.column() == null
                                        ? DefinitionCopies.withComment(object, comment.text())
                                        : withColumnComment(
                                                object,
                                                new Name(
                                                        List.of(comment.column()),
                                                        comment.name().position()),
                                                comment.text())));
        return Result.DONE;
    }

    public static String rename(DraftEditor editor, Statement.RenameObject rename) {
        Class<? extends Definition> kind = DefinitionKinds.of(rename.kind(), rename.name(), editor.draft());
        Position position = rename.newName().position();
        editor.find(kind, rename.name(), rename.ifExists()).ifPresent(object -> {
            QualifiedName name = editor.newName(kind, rename.newName())
                    .inSession(object.name().session());
            if (object instanceof View && !name.parent().equals(object.name().parent())) {
                throw SqlException.invalid(
                        "A view cannot move to another schema, where its query would mean other tables. Create it there.",
                        position);
            }
            editor.requireFreeName(kind, name, position);
            editor.draft().remove(object);
            editor.draft().put(DefinitionCopies.withName(object, name));
            if (object instanceof View) {
                ViewStatements.refuseCycle(editor, name, position);
            } else if (object instanceof Sequence) {
                followSequence(editor.draft(), object.name(), name);
            }
        });
        return Result.DONE;
    }

    /** Points the column defaults that use a renamed sequence at its new name. */
    private static void followSequence(Draft draft, QualifiedName from, QualifiedName to) {
        for (Table table : draft.all(Table.class)) {
            draft.put(table.withColumns(table.columns().stream()
                    .map(column -> SequenceNames.asDefault(from).equals(column.defaultSql())
                            ? column.withDefault(SequenceNames.asDefault(to))
                            : column)
                    .toList()));
        }
    }

    private static Definition withColumnComment(Definition object, Name column, String text) {
        if (object instanceof Table table) {
            return ColumnStatements.replace(
                    table, ColumnStatements.column(table, column).withComment(text));
        }
        View view = (View) object;
        if (view.columns().stream().noneMatch(other -> other.name().equals(column.last()))) {
            throw new SqlException(
                    "000904", "42000", "View " + view.name() + " has no column " + column + ".", column.position());
        }
        return view.withColumns(view.columns().stream()
                .map(other -> other.name().equals(column.last()) ? other.withComment(text) : other)
                .toList());
    }
}
