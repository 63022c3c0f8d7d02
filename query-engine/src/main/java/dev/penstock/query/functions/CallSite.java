package dev.penstock.query.functions;

import dev.penstock.query.external.ExternalTables;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Expression;
import java.time.Instant;
import java.util.List;

/** What a function needs from the query that calls it. */
public interface CallSite {
    Term translate(Expression expression);

    /** The name and then the value of each column that {@code *} stands for. */
    List<Term> namesAndValues();

    /** The time at which the query began. */
    Instant now();

    /** What the session knows beside its tables. */
    ExternalTables externals();
}
