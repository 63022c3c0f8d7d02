package dev.penstock.service.statements;

import dev.penstock.query.external.ExternalTables;
import dev.penstock.service.engine.Engine;
import dev.penstock.service.pipes.PipeRegistry;
import dev.penstock.service.statements.files.FileStatements;
import dev.penstock.service.statements.loads.CopyExecutor;
import dev.penstock.service.statements.loads.ShowExecutor;
import dev.penstock.service.statements.objects.ObjectStatements;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.statements.session.StatementFamily;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.definitions.Namespace;
import java.util.List;

/** Runs SQL, however it arrived. Thread-safe. */
public final class StatementRunner {

    private final Engine engine;
    private final List<StatementFamily> families;
    private final CopyExecutor copies;
    private final ShowExecutor shows;
    private volatile boolean cancelled;

    public StatementRunner(Engine engine, PipeRegistry pipes) {
        this.engine = engine;
        this.families = List.of(
                new FileStatements(engine),
                new ObjectStatements(
                        engine,
                        pipes,
                        (query, session, castTo) -> castTo == null
                                ? engine.queries().run(query, session.namespace())
                                : engine.queries().run(query, session.namespace(), ExternalTables.NONE, castTo)));
        this.copies = new CopyExecutor(engine, () -> cancelled);
        this.shows = new ShowExecutor(engine.store(), pipes);
    }

    /**
     * Runs one statement. The caller closes the result.
     *
     * @throws SqlException for a mistake in the statement or in the files that it reads
     * @throws StoreException if the store fails
     */
    public Result run(String sql, Session session) {
        Statement statement = SqlParser.parse(sql);
        Namespace namespace = session.namespace();
        if (statement instanceof Statement.Select select) {
            return new Result(engine.queries().run(select.query(), namespace), List.of());
        }
        if (statement instanceof Statement.Copy copy) {
            return copies.execute(copy, namespace);
        }
        if (statement instanceof Statement.ShowLoads show) {
            return shows.loads(show, namespace);
        }
        if (statement instanceof Statement.ShowSegments show) {
            return shows.segments(show, namespace);
        }
        if (statement instanceof Statement.ShowUnreadableMessages show) {
            return shows.unreadableMessages(show);
        }
        return families.stream()
                .flatMap(family -> family.run(statement, session).stream())
                .findFirst()
                .orElseThrow();
    }

    /** Makes running and later loads give up, with nothing loaded. */
    public void cancelLoads() {
        cancelled = true;
    }
}
