package dev.penstock.service.statements.objects;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.workers.MemoryBudget;
import dev.penstock.copy.workers.Reservation;
import dev.penstock.expressions.names.Names;
import dev.penstock.query.rows.Rows;
import dev.penstock.query.translation.PastVersions;
import dev.penstock.service.runtime.DefinitionContext;
import dev.penstock.service.statements.session.QueryRunner;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.PointInTime;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.QueryBody;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.clones.NullInPastException;
import dev.penstock.store.clones.TableCloner;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.maintenance.Rewrite;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.versions.TableVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Executes CREATE TABLE … CLONE, which copies the rows. The table appears only once all are copied. */
public record CloneExecutor(
        TableStore store, DefinitionContext context, MemoryBudget budget, QueryRunner queries, String queryId) {
    public Result execute(Statement.CloneTable create, Session session) {
        Definitions before = store.definitions().current();
        Table source = Names.resolve(Table.class, create.source(), session.namespace(), before);
        TableBuilder tables = new TableBuilder(
                context, store.definitions().reserveIds(2), new ArrayList<>(), before, session::namespace);
        Table clone = tables.cloneOf(Names.ofNew(Table.class, create, session.namespace()), create, source);
        Function<Draft, Result> edit = draft -> {
            DraftEditor editor = new DraftEditor(context, draft, session, DraftEditor.Mode.IMPERATIVE);
            editor.notices().addAll(tables.notices());
            return Result.status(
                    editor.run(running -> CreateStatements.table(running, create, name -> clone)), editor.notices());
        };
        // A trial, so that nothing is copied for a table that will not be created.
        Draft trial = before.edit();
        Result skipped = edit.apply(trial);
        if (trial.changes().isEmpty()) {
            return skipped;
        }
        TableVersion replaced = before.find(Table.class, clone.name())
                .map(store.versions()::current)
                .orElse(null);
        PointInTime point = create.point();
        Long version = point == null
                ? null
                : new PastVersions(store.timeTravel(), this::evaluate, Instant.now()).find(source, point);
        try (Reservation memory = budget.reserveForRewrite(Rewrite.MEMORY_BYTES)) {
            return store.cloner().create(new TableCloner.Request(source, version, clone, replaced, queryId), edit);
        } catch (NullInPastException e) {
            throw new SqlException(
                    "100072",
                    "22000",
                    String.valueOf(e.getMessage()),
                    create.source().position());
        }
    }

    private @Nullable Object evaluate(Expression expression) {
        try (Rows rows = queries.run(
                        new Query(List.of(), new QueryBody.Values(List.of(List.of(expression))), List.of(), null, 0),
                        null)
                .rows()) {
            return requireNonNull(rows.next()).get(0);
        }
    }
}
