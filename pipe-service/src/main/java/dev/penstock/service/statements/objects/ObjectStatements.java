package dev.penstock.service.statements.objects;

import dev.penstock.query.rows.Rows;
import dev.penstock.service.engine.Engine;
import dev.penstock.service.pipes.PipeRegistry;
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

/** The statements that create, change, show and drop objects. */
public final class ObjectStatements implements StatementFamily {
    /** Runs a query as a session would, casting its columns to the types unless those are null. */
    public interface Queries {
        Rows run(Query query, Session session, @Nullable List<ColumnType> castTo);
    }

    private record Defined(Optional<String> message, List<String> notices, Namespace namespace) {}

    private final Engine engine;
    private final PipeRegistry pipes;

    public ObjectStatements(Engine engine, PipeRegistry pipes, Queries queries) {
        this.engine = engine;
        this.pipes = pipes;
    }

    @Override
    public Optional<Result> run(Statement statement, Session session) {
        Defined defined = engine.store().definitions().change(draft -> {
            // The session moves only if the change is saved.
            Session trial = new Session(session.namespace());
            Definer definer = new Definer(engine, draft, trial, Definer.Intent.COMMAND);
            return new Defined(definer.apply(statement), definer.notices(), trial.namespace());
        });
        session.use(defined.namespace().schemaName());
        pipes.refresh();
        return defined.message().map(message -> Result.status(message, defined.notices()));
    }
}
