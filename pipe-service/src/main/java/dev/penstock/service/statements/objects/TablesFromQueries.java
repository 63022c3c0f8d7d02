package dev.penstock.service.statements.objects;

import dev.penstock.expressions.names.Names;
import dev.penstock.expressions.names.Types;
import dev.penstock.query.rows.ResultBatches;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.service.runtime.DefinitionContext;
import dev.penstock.service.runtime.HumanText;
import dev.penstock.service.statements.session.QueryRunner;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.tree.ColumnDefinition;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.commit.Participant;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.versions.TableVersion;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;

/** Executes CREATE TABLE AS and CREATE TABLE USING TEMPLATE. The table appears only once the query has succeeded. */
public record TablesFromQueries(
        TableStore store, DefinitionContext context, QueryRunner queries, String queryId, Participant streams) {
    public Result createAs(Statement.CreateTableAs create, Session session) {
        QualifiedName name = Names.ofNew(Table.class, create, session.namespace());
        Definitions before = store.definitions().current();
        TableVersion replaced =
                before.find(Table.class, name).map(store.versions()::current).orElse(null);
        return skipped(create, session, before).orElseGet(() -> {
            List<ColumnType> stated = create.columns().stream()
                    .map(column -> Types.resolve(column.type()))
                    .toList();
            try (ResultBatches rows = queries.run(create.query(), stated.isEmpty() ? null : stated)) {
                TableBuilder tables = builderFor(rows.columns().size(), session);
                Table table = tables.define(
                        name,
                        create,
                        stated.isEmpty()
                                ? columnsOf(rows.columns(), create, tables.ids())
                                : tables.columns(create.columns()));
                try (TableWriter writer =
                        new TableWriter(store, context.reading().timeZone(), table)) {
                    writer.write(rows, table.columns());
                    return writer.commitWith(
                            replaced, queryId, streams, draft -> put(table, create, session, draft, tables.notices()));
                }
            }
        });
    }

    public Result createUsingTemplate(Statement.CreateTableUsingTemplate create, Session session) {
        return skipped(create, session, store.definitions().current()).orElseGet(() -> {
            List<ColumnDefinition> columns;
            try (ResultBatches rows = queries.run(create.query(), null)) {
                columns = new TemplateColumns(create.name().position()).columns(rows.rows());
            }
            TableBuilder tables = builderFor(columns.size(), session);
            QualifiedName name = Names.ofNew(Table.class, create, session.namespace());
            Table table = tables.define(name, create, tables.columns(columns));
            return store.editor().change(draft -> put(table, create, session, draft, tables.notices()));
        });
    }

    /**
     * Tries the statement on a throwaway draft, so that no query runs for a table that will not be created. Returns the
     * result if IF NOT EXISTS skips it.
     */
    private Optional<Result> skipped(Statement.TableCreation create, Session session, Definitions definitions) {
        Draft trial = definitions.edit();
        Table empty = new TableBuilder(context, trial::newId, new ArrayList<>(), trial, session::namespace)
                .define(Names.ofNew(Table.class, create, session.namespace()), create, List.of());
        DraftEditor editor = new DraftEditor(context, trial, session, DraftEditor.Mode.IMPERATIVE);
        String status = CreateStatements.table(editor, create, name -> empty);
        return trial.changes().isEmpty() ? Optional.of(Result.status(status, editor.notices())) : Optional.empty();
    }

    private Result put(
            Table table, Statement.TableCreation create, Session session, Draft draft, List<String> notices) {
        DraftEditor editor = new DraftEditor(context, draft, session, DraftEditor.Mode.IMPERATIVE);
        editor.notices().addAll(notices);
        return Result.status(
                editor.run(running -> CreateStatements.table(running, create, name -> table)), editor.notices());
    }

    /** Reserves the ids that a new table needs: its own, its generation's, and one for each column. */
    private TableBuilder builderFor(int columns, Session session) {
        return new TableBuilder(
                context,
                store.definitions().reserveIds(columns + 2),
                new ArrayList<>(),
                store.definitions().current(),
                session::namespace);
    }

    private static List<TableColumn> columnsOf(
            List<ResultColumn> results, Statement.CreateTableAs create, LongSupplier ids) {
        List<String> names = create.columnNames().isEmpty()
                ? results.stream().map(ResultColumn::name).toList()
                : create.columnNames();
        if (names.size() != results.size()) {
            throw SqlException.invalid(
                    "The table lists " + HumanText.count(names.size(), "column") + ", but the query gives "
                            + results.size() + ".",
                    create.name().position());
        }
        Set<String> seen = new HashSet<>();
        List<TableColumn> columns = new ArrayList<>();
        for (String name : names) {
            if (!seen.add(name)) {
                throw SqlException.invalid(
                        "Two columns are called " + name + ". Give one another name.",
                        create.name().position());
            }
            columns.add(new TableColumn(
                    ids.getAsLong(), name, results.get(columns.size()).type(), true));
        }
        return columns;
    }
}
