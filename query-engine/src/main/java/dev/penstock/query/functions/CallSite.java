package dev.penstock.query.functions;

import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Expression;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a function needs from the query that calls it. */
public interface CallSite {
    Term translate(Expression expression);

    /** The name and then the value of each column that {@code *} stands for. */
    List<Term> namesAndValues();

    /** The time at which the query began. */
    Instant now();

    /** The id of an earlier statement of the session: -1 is the last, and 1 the first. */
    @Nullable
    String lastQueryId(int back);
}
