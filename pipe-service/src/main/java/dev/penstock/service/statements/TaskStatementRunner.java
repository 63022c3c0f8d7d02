package dev.penstock.service.statements;

import dev.penstock.service.pipes.tasks.CompiledTask;
import dev.penstock.service.pipes.tasks.TaskExecutor;
import dev.penstock.service.runtime.users.Role;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.statements.session.StatementControl;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.commit.Participant;
import dev.penstock.store.definitions.Task;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.transactions.OpenTransaction;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Runs the SQL of tasks for the scheduler, in a session of each task's owner. Thread-safe. */
public final class TaskStatementRunner implements TaskExecutor {
    private static final int MAX_CACHED_BODIES = 1000;

    /** The SQLSTATE of a statement whose transaction lost a race with another writer. */
    private static final String LOST_RACE = "40001";

    private final StatementRunner runner;
    private final TableStore store;
    private final ZoneId zone;
    private final Map<String, List<Statement>> parsedBodies = new ConcurrentHashMap<>();

    public TaskStatementRunner(StatementRunner runner, TableStore store, ZoneId zone) {
        this.runner = runner;
        this.store = store;
        this.zone = zone;
    }

    @Override
    public boolean conditionHolds(CompiledTask task) {
        Statement query = SqlParser.parse("SELECT 1 WHERE (" + task.definition().condition() + "\n)");
        try (Session session = sessionOf(task)) {
            return execute(query, session) > 0;
        }
    }

    @Override
    public boolean run(CompiledTask task, String queryId, Supplier<Participant> record) {
        if (parsedBodies.size() > MAX_CACHED_BODIES) {
            parsedBodies.clear();
        }
        List<Statement> body = parsedBodies.computeIfAbsent(task.definition().body(), TaskBodies::parse);
        try (Session session = sessionOf(task);
                OpenTransaction transaction = store.begin()) {
            boolean transactional = StatementTable.kindOf(body.get(0)).joinsTransaction();
            if (transactional) {
                session.begin(transaction);
            }
            body.forEach(statement -> execute(statement, session));
            // Any other statement is alone in its body and has committed by itself, so it is too late to cancel its
            // record.
            try (Cancellation.Scope scope = transactional ? () -> {} : Cancellation.shield()) {
                return transaction.commit(queryId, record.get()).endsStatement("changed", false);
            }
        } catch (SqlException failure) {
            if (failure.sqlState().equals(LOST_RACE)) {
                return false;
            }
            throw failure;
        }
    }

    private Session sessionOf(CompiledTask task) {
        Task definition = task.definition();
        Session session =
                new Session(new User(definition.owner(), Role.valueOf(definition.role())), definition.namespace());
        task.options().parameters().forEach((name, value) -> session.alter(before -> before.with(name, value, zone)));
        return session;
    }

    /** Runs a statement to its end, since a query can fail in any row, and counts the batches of its result. */
    private long execute(Statement statement, Session session) {
        StatementControl control = new StatementControl();
        try (Cancellation.Scope linked = Cancellation.current().onCancel(control::cancel);
                Result result = runner.run(statement, session, control)) {
            return control.run(() -> {
                long batches = 0;
                while (result.batches().nextBatch() != null) {
                    batches++;
                }
                return batches;
            });
        } finally {
            control.release();
        }
    }
}
