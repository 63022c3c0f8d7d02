package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.DATE;

import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.DuckDbTypes;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.sql.tree.Expression.Call.Modifier;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Window;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds one {@link Term.Aggregate}: its SQL template, with the call's clauses, and the terms that fill it. */
final class AggregateSql {
    private final Clauses clauses;
    private final List<Term> arguments = new ArrayList<>();
    private boolean wholePartition;

    AggregateSql(Arguments call) {
        this.clauses = call.clauses();
    }

    /** Calls a function of DuckDB's with the call's DISTINCT, IGNORE NULLS and OVER. */
    static Term of(Arguments call, ColumnType type, String function, Term... operands) {
        return new AggregateSql(call).call(type, function, operands);
    }

    /** Makes a window that states no frame cover its whole partition. */
    AggregateSql overWholePartition() {
        wholePartition = true;
        return this;
    }

    Term call(ColumnType type, String function, Term... operands) {
        String list = Stream.of(operands).map(this::placeholder).collect(Collectors.joining(", "));
        String nulls = clauses.has(Modifier.IGNORE_NULLS) ? " IGNORE NULLS" : "";
        return finish(
                type, "(" + function + "(" + distinct() + list + nulls + ")" + over() + ")::" + DuckDbTypes.name(type));
    }

    Term finish(ColumnType type, String sql) {
        return new Term.Aggregate(type, sql, List.copyOf(arguments), clauses.over() != null);
    }

    /** Adds a term to the aggregate's arguments, and returns what stands for it in the template. */
    String placeholder(Term term) {
        arguments.add(term);
        return "{" + (arguments.size() - 1) + "}";
    }

    /** An ORDER BY clause with a space before it, or nothing if there are no keys. */
    String orderBy(List<Clauses.SortTerm> keys) {
        return keys.isEmpty()
                ? ""
                : keys.stream()
                        .map(key -> placeholder(Comparisons.sortKey(key.term())) + key.directionSql())
                        .collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    /** The OVER clause with a space before it, or nothing if the call has none. */
    String over() {
        Clauses.Over over = clauses.over();
        if (over == null) {
            return "";
        }
        String partition = over.partitionBy().stream()
                .map(key -> placeholder(Comparisons.equalityKey(key)))
                .collect(Collectors.joining(", "));
        return " OVER (" + (partition.isEmpty() ? "" : "PARTITION BY " + partition) + orderBy(over.orderBy())
                + frame(over) + ")";
    }

    private String distinct() {
        return clauses.has(Modifier.DISTINCT) ? "DISTINCT " : "";
    }

    private String frame(Clauses.Over over) {
        Clauses.Frame frame = over.frame();
        if (frame == null) {
            return wholePartition ? " ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING" : "";
        }
        if (frame.unit() == Window.Unit.RANGE
                && (frame.start().distance() != null || frame.end().distance() != null)) {
            for (Clauses.SortTerm key : over.orderBy()) {
                ColumnType type = key.term().type();
                if (!TypeRules.isNumber(type) && !type.equals(DATE)) {
                    throw SqlException.invalid(
                            "A RANGE with a distance must be ordered by a number or a date, not by " + type + ".");
                }
            }
        }
        return " " + frame.unit() + " BETWEEN " + bound(frame.start()) + " AND " + bound(frame.end());
    }

    private String bound(Clauses.Bound bound) {
        if (bound.side() == Window.Side.CURRENT_ROW) {
            return "CURRENT ROW";
        }
        return (bound.distance() == null ? "UNBOUNDED" : placeholder(Coercions.number(bound.distance()))) + " "
                + bound.side();
    }
}
