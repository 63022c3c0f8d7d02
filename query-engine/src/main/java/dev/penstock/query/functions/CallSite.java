package dev.penstock.query.functions;

import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Expression;
import java.time.Instant;

/** What a function needs from the query that calls it. */
public interface CallSite {
    Term translate(Expression expression);

    /** The time at which the query began. */
    Instant now();
}
