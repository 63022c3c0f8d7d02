package dev.penstock.expressions.binder;

import dev.penstock.expressions.functions.QuerySession;
import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Query;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Tells the {@link Binder} what the names and subqueries of an expression mean where it stands. */
public interface Resolver {
    /** Resolves a {@link Expression.Column} or {@link Expression.Positional}, or throws a {@link SqlException}. */
    Term column(Expression reference);

    /** The input that holds a whole path, if the caller can read it directly. Otherwise the path is evaluated. */
    default Optional<Term> path(Expression.Path path) {
        return Optional.empty();
    }

    /** The parts of SQL that only a query has, or empty where each row is computed from itself alone. */
    default Optional<QueryFeatures> query() {
        return Optional.empty();
    }

    /** What a query adds to expressions. Aggregates and window functions are allowed only where this is present. */
    interface QueryFeatures {
        QuerySession session();

        Term scalarSubquery(Query query);

        Term exists(Query query);

        Term in(Term operand, Query query);

        /** IN with two or more values on its left. */
        Term tupleIn(List<Term> operands, Query query);

        /** IN with a list that is better handed over as data than as SQL. Empty for any other list. */
        Optional<Term> inLongList(Term operand, List<Term> candidates);

        /** Binds a call of an aggregate, which belongs to an enclosing query if it reads only that query's columns. */
        Term aggregate(Supplier<Term> binding);

        /** The name and then the value of each column that {@code *} stands for. */
        List<Term> namesAndValues();
    }
}
