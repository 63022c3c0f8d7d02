package dev.penstock.query.functions;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.query.terms.Coercions;
import dev.penstock.query.terms.Term;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.SortKey;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Window;
import java.util.List;
import java.util.function.Function;

/** Spells ORDER BY and OVER clauses. */
public final class Orderings {
    private Orderings() {}

    /** The clause with a space before it, or nothing if there are no keys. */
    public static String orderBy(List<SortKey> keys, Function<Expression, ?> translation) {
        List<String> spelt = keys.stream()
                .map(key -> translation.apply(key.expression())
                        + (key.descending() ? " DESC" : " ASC")
                        + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
                .toList();
        return spelt.isEmpty() ? "" : " ORDER BY " + Term.join(", ", spelt);
    }

    static String over(Window window, boolean wholePartitionByDefault, CallSite site) {
        List<Term> partition =
                window.partitionBy().stream().map(site::translate).toList();
        String clause = (partition.isEmpty() ? "" : "PARTITION BY " + Term.join(", ", partition))
                + orderBy(window.orderBy(), key -> sortable(site.translate(key), window));
        Window.Frame frame = window.frame();
        if (frame != null) {
            clause +=
                    " " + frame.unit() + " BETWEEN " + bound(frame.start(), site) + " AND " + bound(frame.end(), site);
        } else if (wholePartitionByDefault) {
            clause += " ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING";
        }
        return " OVER (" + clause + ")";
    }

    private static Term sortable(Term key, Window window) {
        Window.Frame frame = window.frame();
        boolean measured = frame != null
                && frame.unit() == Window.Unit.RANGE
                && (frame.start().distance() != null || frame.end().distance() != null);
        if (measured && !TypeRules.isNumber(key.type()) && !key.type().equals(TypeRules.DATE)) {
            throw SqlException.invalid(
                    "A RANGE with a distance must be ordered by a number or a date, not by " + key.type() + ".");
        }
        return key;
    }

    private static String bound(Window.Bound bound, CallSite site) {
        if (bound.side() == Window.Side.CURRENT_ROW) {
            return "CURRENT ROW";
        }
        return (bound.distance() == null
                        ? "UNBOUNDED"
                        : Coercions.number(site.translate(bound.distance())).sql()) + " " + bound.side();
    }
}
