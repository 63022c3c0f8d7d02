package dev.penstock.service.statements;

import dev.penstock.service.statements.session.Parameters;
import dev.penstock.service.statements.session.Result;
import dev.penstock.service.statements.session.Session;
import dev.penstock.service.statements.session.SessionTransaction;
import dev.penstock.service.statements.session.StatementControl;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.ConflictException;
import dev.penstock.store.tables.TableStore;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** Executes BEGIN, COMMIT and ROLLBACK, and decides how any other statement stands to its session's transaction. */
record TransactionRules(TableStore store, Session session, StatementControl control, Duration maxIdle) {
    Result execute(Statement.Transaction statement) {
        SessionTransaction transaction = session.transaction();
        boolean wasActive = transaction.isActive();
        List<String> none = wasActive
                ? List.of()
                : List.of("No transaction is open, so each earlier statement has committed by itself.");
        return transaction.run(
                () -> Result.status(
                        Result.DONE,
                        switch (statement.step()) {
                            case BEGIN -> {
                                transaction.requireNotRolledBack();
                                begin();
                                yield wasActive
                                        ? List.of("A transaction is open already, and goes on.")
                                        : List.<String>of();
                            }
                            case COMMIT -> wasActive ? transaction.commit(control.queryId()) : none;
                            case ROLLBACK -> {
                                transaction.rollBack();
                                yield none;
                            }
                        }),
                maxIdle);
    }

    /** Runs a statement inside the session's transaction, or after committing it, or by itself. */
    Result around(StatementKind<?> kind, Statement statement, Supplier<Result> execution) {
        if (statement instanceof Statement.Transaction) {
            return execution.get();
        }
        SessionTransaction transaction = session.transaction();
        if (kind.joinsTransaction()
                && !kind.changesNothing()
                && !session.parameters().isOn(Parameters.AUTOCOMMIT)) {
            begin();
        }
        return transaction.isActive()
                ? transaction.run(() -> inActiveTransaction(kind, statement, execution), maxIdle)
                : execution.get();
    }

    private Result inActiveTransaction(StatementKind<?> kind, Statement statement, Supplier<Result> execution) {
        SessionTransaction transaction = session.transaction();
        transaction.requireNotRolledBack();
        try {
            if (kind.joinsTransaction() && !setsAutocommit(statement)) {
                return execution.get();
            }
            kind.requireRole(session.user());
            List<String> notices = transaction.commit(control.queryId());
            Cancellation.current().resume();
            return execution
                    .get()
                    .withNotices(notices)
                    .withNotices(List.of(
                            "This statement cannot be part of a transaction, so the open one was committed first."));
        } catch (ConflictException lost) {
            transaction.abort("it lost a race");
            throw SessionTransaction.lostRace("The transaction was rolled back. " + lost.getMessage());
        } catch (RuntimeException | Error failure) {
            // As after BEGIN; DELETE; COPY, what came before a failed change must not commit without it.
            if (!kind.changesNothing()) {
                transaction.abort("one of its statements failed");
            }
            throw failure;
        }
    }

    private void begin() {
        if (!session.isKept()) {
            throw new SqlException(
                    "000002",
                    "0A000",
                    "A transaction needs a session, and this request has none. Use the shell or a driver, or name a \"session\" in each request.",
                    null);
        }
        session.transaction().begin(store::begin);
    }

    /** As JDBC requires, changing the mode commits. */
    private static boolean setsAutocommit(Statement statement) {
        return statement instanceof Statement.AlterSession alter
                && (alter.unset().contains(Parameters.AUTOCOMMIT)
                        || alter.set().stream().anyMatch(option -> option.name().equals(Parameters.AUTOCOMMIT)));
    }
}
