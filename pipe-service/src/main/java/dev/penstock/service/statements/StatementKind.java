package dev.penstock.service.statements;

import dev.penstock.service.runtime.users.Role;
import dev.penstock.service.runtime.users.User;
import dev.penstock.service.statements.objects.DraftEditor;
import dev.penstock.service.statements.session.Result;
import dev.penstock.sql.tree.Statement;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the {@link StatementTable}: who may run a kind of statement, what it may change, and what executes it.
 */
public final class StatementKind<S extends Statement> {
    /** What a kind of statement does beyond returning rows. One with no trait only reads. */
    enum Trait {
        /** Changes rows, definitions, queues or staged files. */
        WRITES,
        /** Changes rows as part of its session's transaction. A statement that writes without this commits that first. */
        TRANSACTIONAL,
        /** Changes its session. */
        CHANGES_SESSION,
        /** Runs a query, and so must end within {@code query-timeout}. */
        QUERY_TIMEOUT,
        /** Moves files to or from the client's machine, so the client carries it out. */
        RUNS_IN_CLIENT
    }

    final Class<S> type;
    private final Role role;
    private final DriverType driverType;
    private final Set<Trait> traits;
    private final BiFunction<StatementContext, S, Result> executor;
    private final @Nullable BiFunction<DraftEditor, S, String> setupExecutor;

    /**
     * {@code setupExecutor} runs the statement in the config's {@code setup}, and is null if it may not stand there.
     */
    StatementKind(
            Class<S> type,
            Role role,
            DriverType driverType,
            Set<Trait> traits,
            BiFunction<StatementContext, S, Result> executor,
            @Nullable BiFunction<DraftEditor, S, String> setupExecutor) {
        this.type = type;
        this.role = role;
        this.driverType = driverType;
        this.traits = traits;
        this.executor = executor;
        this.setupExecutor = setupExecutor;
    }

    public DriverType driverType() {
        return driverType;
    }

    /** Throws unless the user may run this kind of statement. An executor may ask more for some options. */
    public void requireRole(User user) {
        user.require(role, "This statement");
    }

    /** Whether it leaves the store and the stages as they are, so that it is safe to abandon or repeat. */
    public boolean changesNothing() {
        return !traits.contains(Trait.WRITES);
    }

    /** Whether it has no effect at all, so that it can be run just to learn its result's columns. */
    public boolean onlyReads() {
        return changesNothing() && !traits.contains(Trait.CHANGES_SESSION) && !runsInClient();
    }

    /** Whether it can run inside a transaction. */
    public boolean joinsTransaction() {
        return changesNothing() || traits.contains(Trait.TRANSACTIONAL);
    }

    public boolean underQueryTimeout() {
        return traits.contains(Trait.QUERY_TIMEOUT);
    }

    public boolean runsInClient() {
        return traits.contains(Trait.RUNS_IN_CLIENT);
    }

    /** Runs a statement of the config's {@code setup} on a draft. Returns false if this kind may not stand there. */
    public boolean runInSetup(DraftEditor editor, Statement statement) {
        if (setupExecutor == null) {
            return false;
        }
        requireRole(editor.user());
        var unused = setupExecutor.apply(editor, type.cast(statement));
        return true;
    }

    Result execute(StatementContext context, Statement statement) {
        requireRole(context.session().user());
        context.temporaries().prepareFor(statement);
        return executor.apply(context, type.cast(statement));
    }
}
