package dev.penstock.service.statements;

import dev.penstock.query.rows.Rows;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.statements.control.PipeStatements;
import dev.penstock.service.statements.files.FileStatements;
import dev.penstock.service.statements.loads.CopyExecutor;
import dev.penstock.service.statements.loads.ShowExecutor;
import dev.penstock.service.statements.objects.ObjectStatements;
import dev.penstock.service.statements.relations.RecentResults;
import dev.penstock.service.statements.relations.SessionRelations;
import dev.penstock.service.statements.rows.DeleteExecutor;
import dev.penstock.service.statements.rows.VacuumExecutor;
import dev.penstock.service.statements.session.Control;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands one statement to its executor. */
record Dispatch(Engine engine, PipeRegistry pipes, RecentResults results, Control control) {
    Result execute(Statement statement, Session session) {
        if (statement instanceof Statement.Select select) {
            return new Result(query(select.query(), session, null), List.of());
        }
        if (statement instanceof Statement.Copy copy) {
            return new CopyExecutor(engine, pipes, control).execute(copy, session, control.queryId());
        }
        if (statement instanceof Statement.Delete delete) {
            return new DeleteExecutor(engine).execute(delete, session.namespace(), relations(session));
        }
        if (statement instanceof Statement.Vacuum vacuum) {
            return new VacuumExecutor(engine.store()).execute(vacuum, session.namespace());
        }
        return Stream.of(
                        new ShowExecutor(engine, pipes),
                        new FileStatements(engine),
                        new SessionStatements(engine.settings().reading().timeZone()),
                        new PipeStatements(engine, pipes, this::query),
                        new ObjectStatements(engine, pipes, this::query))
                .flatMap(family -> family.run(statement, session).stream())
                .findFirst()
                .orElseThrow();
    }

    private SessionRelations relations(Session session) {
        return new SessionRelations(engine, pipes, session, results, control);
    }

    private Rows query(Query query, Session session, @Nullable List<ColumnType> castTo) {
        SessionRelations relations = relations(session);
        return castTo == null
                ? engine.queries().run(query, session.namespace(), relations)
                : engine.queries().run(query, session.namespace(), relations, castTo);
    }
}
