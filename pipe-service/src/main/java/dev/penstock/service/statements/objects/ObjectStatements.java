package dev.penstock.service.statements.objects;

import dev.penstock.query.rows.Rows;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.runtime.DefinitionContext;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.statements.session.StatementFamily;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The statements that create, fill, change, show and drop objects. */
public final class ObjectStatements implements StatementFamily {
    /** Runs a query as a session would, casting its columns to the types unless those are null. */
    public interface Queries {
        Rows run(Query query, Session session, @Nullable List<ColumnType> castTo);
    }

    public static final String DONE = "Statement executed successfully.";

    private record Defined(Optional<String> message, List<String> notices, Namespace namespace) {}

    private final Engine engine;
    private final PipeRegistry pipes;
    private final Inserts inserts;
    private final TablesFromQueries tablesFromQueries;

    public ObjectStatements(Engine engine, PipeRegistry pipes, Queries queries) {
        this.engine = engine;
        this.pipes = pipes;
        this.inserts = new Inserts(engine, queries);
        this.tablesFromQueries = new TablesFromQueries(engine, queries);
    }

    @Override
    public Optional<Result> run(Statement statement, Session session) {
        Optional<Result> result = show(statement, session.namespace())
                .map(rows -> new Result(rows, List.of()))
                .or(() -> fill(statement, session))
                .or(() -> define(statement, session));
        pipes.refresh();
        return result;
    }

    private Optional<Rows> show(Statement statement, Namespace namespace) {
        if (statement instanceof Statement.ShowObjects show) {
            return Optional.of(new Listings(engine.store(), pipes, namespace).objects(show));
        }
        if (statement instanceof Statement.ShowColumns show) {
            return Optional.of(new Listings(engine.store(), pipes, namespace).columns(show));
        }
        if (statement instanceof Statement.ShowAbsent show) {
            return Optional.of(new Listings(engine.store(), pipes, namespace).absent(show));
        }
        if (statement instanceof Statement.Describe describe) {
            return Optional.of(new Descriptions(engine, pipes, namespace).of(describe));
        }
        return Optional.empty();
    }

    private Optional<Result> fill(Statement statement, Session session) {
        if (statement instanceof Statement.Insert insert) {
            return Optional.of(inserts.run(insert, session));
        }
        if (statement instanceof Statement.CreateTableAs create) {
            return Optional.of(tablesFromQueries.createAs(create, session));
        }
        if (statement instanceof Statement.CreateTableUsingTemplate create) {
            return Optional.of(tablesFromQueries.createUsingTemplate(create, session));
        }
        return Optional.empty();
    }

    private Optional<Result> define(Statement statement, Session session) {
        Defined defined = engine.store().definitions().change(draft -> {
            // The session moves only if the change is saved.
            Session trial = new Session(session.namespace());
            Definer definer = new Definer(DefinitionContext.of(engine), draft, trial, Definer.Intent.COMMAND);
            Optional<String> message = definer.apply(statement)
                    .or(() -> new Alterations(engine, draft, trial, definer.notices()).apply(statement));
            return new Defined(message, definer.notices(), trial.namespace());
        });
        session.use(defined.namespace().schemaName());
        return defined.message().map(message -> Result.status(message, defined.notices()));
    }
}
