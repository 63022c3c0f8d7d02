package dev.penstock.query.translation;

import dev.penstock.query.external.ExternalTables;
import dev.penstock.query.rows.Rows;
import dev.penstock.sql.tree.Expression;
import dev.penstock.store.definitions.Definitions;
import dev.penstock.store.definitions.Namespace;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a query is translated against.
 *
 * @param now the time at which the query began
 */
public record Environment(
        Definitions definitions,
        Namespace namespace,
        ExternalTables externals,
        Constants constants,
        Runner runner,
        Instant now) {
    /** Runs a plan that reads no table. The caller closes the rows. */
    public interface Runner {
        Rows run(Plan plan);
    }

    /** Works out an expression that names no column. */
    public interface Constants {
        @Nullable
        Object evaluate(Expression expression);
    }
}
