package dev.penstock.service.statements;

import dev.penstock.query.engine.QueryErrors;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.runtime.Engine;
import dev.penstock.service.statements.relations.RecentResults;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.statements.session.StatementControl;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Statement;

/**
 * Runs parsed statements through the {@link StatementTable}, as the session's user. Every protocol ends up here.
 * Thread-safe.
 */
public final class StatementRunner {
    private final Engine engine;
    private final PipeRegistry pipes;
    private RecentResults results = new RecentResults();
    private long vacuumsSeen;

    public StatementRunner(Engine engine, PipeRegistry pipes) {
        this.engine = engine;
        this.pipes = pipes;
    }

    public Result run(String sql, Session session) {
        return run(session.parsing(() -> SqlParser.parse(sql, session.constants())), session, new StatementControl());
    }

    /**
     * Runs one statement, whose id becomes the session's last. The caller closes the result.
     *
     * @throws SqlException for an error in the statement or in the files that it reads
     * @throws StoreException if the store fails
     */
    public Result run(Statement statement, Session session, StatementControl control) {
        StatementKind<?> kind = StatementTable.kindOf(statement);
        StatementContext context = new StatementContext(engine, pipes, this::results, session, control);
        Result result = control.run(
                () -> context.transactionRules().around(kind, statement, () -> kind.execute(context, statement)));
        if (kind.changesNothing() && control.isCancelled()) {
            // A read may have caught the interrupt and reported it in its rows, as if the store had failed.
            result.close();
            throw QueryErrors.cancelled();
        }
        session.noteQuery(control.queryId());
        return new Result(
                context.results().keeping(session.user(), control.queryId(), result.batches()), result.notices());
    }

    /** The cache for RESULT_SCAN. A VACUUM on any node empties it, because any result may hold erased rows. */
    private synchronized RecentResults results() {
        long vacuums = engine.store().nodes().vacuums();
        if (vacuums != vacuumsSeen) {
            vacuumsSeen = vacuums;
            results = new RecentResults();
        }
        return results;
    }
}
