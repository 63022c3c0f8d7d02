package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Names;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.statements.session.QueryRunner;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.SqlText;
import dev.penstock.sql.tree.ColumnChange;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.tables.TableStore;
import java.util.List;
import java.util.function.Function;

/** Executes ALTER COLUMN, and lets a column become NOT NULL only if no row has NULL in it. */
public record NotNullCheck(
        TableStore store, QueryRunner queries, Function<Function<DraftEditor, String>, Result> edits) {
    public Result execute(Statement.AlterColumns alter, Namespace namespace) {
        Table table = store.definitions()
                .current()
                .find(Table.class, Names.qualify(Table.class, alter.table(), namespace))
                .orElse(null);
        List<Name> required = alter.changes().stream()
                .filter(change -> change instanceof ColumnChange.SetNullable set && !set.nullable())
                .map(ColumnChange::column)
                .filter(name ->
                        table != null && ColumnStatements.column(table, name).nullable())
                .toList();
        if (table == null || required.isEmpty()) {
            return apply(alter);
        }
        long checked = store.versions().current(table).current();
        required.forEach(column -> refuseNulls(alter.table(), column));
        // From this commit on no NULL can arrive. One that arrived during the check is found by checking again.
        setNullable(alter, required, false);
        try {
            if (store.versions().current(table).current() != checked) {
                required.forEach(column -> refuseNulls(alter.table(), column));
            }
            return apply(alter);
        } catch (RuntimeException failure) {
            setNullable(alter, required, true);
            throw failure;
        }
    }

    private Result apply(Statement.AlterColumns alter) {
        return edits.apply(editor -> ColumnStatements.alter(editor, alter));
    }

    private void setNullable(Statement.AlterColumns alter, List<Name> columns, boolean nullable) {
        List<ColumnChange> changes = columns.stream()
                .<ColumnChange>map(column -> new ColumnChange.SetNullable(column, nullable))
                .toList();
        apply(new Statement.AlterColumns(alter.table(), alter.ifExists(), changes))
                .close();
    }

    private void refuseNulls(Name table, Name column) {
        Query query = SqlParser.parseQuery("SELECT 1 FROM " + SqlText.name(table.parts()) + " WHERE "
                + SqlText.name(column.parts()) + " IS NULL LIMIT 1");
        try (Rows rows = queries.run(query, null).rows()) {
            if (rows.next() != null) {
                throw new SqlException(
                        "100072",
                        "22000",
                        "Column " + column
                                + " holds NULL, so it cannot become NOT NULL. UPDATE or DELETE those rows first.",
                        column.position());
            }
        }
    }
}
