package dev.penstock.query.translation;

import dev.penstock.expressions.functions.library.QuerySession;
import dev.penstock.expressions.functions.library.SessionFact;
import dev.penstock.query.external.ExternalTables;
import dev.penstock.sql.tree.Expression;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What a query is translated against.
 *
 * @param zone the session's time zone
 * @param queryStart the value of CURRENT_TIMESTAMP
 */
public record Environment(
        Definitions definitions,
        Namespace namespace,
        ExternalTables externals,
        Constants constants,
        ZoneId zone,
        Instant queryStart)
        implements QuerySession {
    /** Evaluates an expression that names no column. It may have subqueries. */
    public interface Constants {
        @Nullable
        Object evaluate(Expression expression);
    }

    @Override
    public @Nullable String current(SessionFact fact) {
        return externals.current(fact);
    }

    @Override
    public @Nullable String lastQueryId(int index) {
        return externals.lastQueryId(index);
    }

    @Override
    public String pipeStatus(String pipe) {
        return externals.pipeStatus(pipe);
    }
}
