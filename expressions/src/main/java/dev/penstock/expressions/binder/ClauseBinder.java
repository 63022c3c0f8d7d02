package dev.penstock.expressions.binder;

import dev.penstock.expressions.functions.Clauses;
import dev.penstock.expressions.functions.FunctionDefinition.Kind;
import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Expression.Call.Modifier;
import dev.penstock.sql.tree.SortKey;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Window;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Checks and binds the clauses of a function call: {@code *}, DISTINCT, IGNORE NULLS, WITHIN GROUP and OVER. */
record ClauseBinder(Function<Expression, Term> binder) {
    /** Refuses a clause that this kind of function does not take, and a missing OVER. */
    static void check(Expression.Call call, Kind kind) {
        Set<Modifier> modifiers = call.modifiers();
        refuseIf(
                modifiers.contains(Modifier.STAR) && kind != Kind.COUNT && kind != Kind.SCALAR_WITH_STAR,
                call,
                "does not take *");
        refuseIf(modifiers.contains(Modifier.DISTINCT) && !kind.isAggregate(), call, "does not take DISTINCT");
        refuseIf(
                modifiers.contains(Modifier.IGNORE_NULLS) && kind != Kind.NAVIGATION,
                call,
                "does not take IGNORE NULLS");
        refuseIf(!call.withinGroup().isEmpty() && kind != Kind.ORDERED_AGGREGATE, call, "does not take WITHIN GROUP");
        refuseIf(call.window() != null && kind.isScalar(), call, "does not take OVER");
        refuseIf(call.window() == null && kind.needsWindow(), call, "needs an OVER clause");
    }

    Clauses bind(Expression.Call call) {
        return new Clauses(
                call.modifiers(), sortTerms(call.withinGroup()), call.window() == null ? null : over(call.window()));
    }

    private Clauses.Over over(Window window) {
        Window.Frame frame = window.frame();
        return new Clauses.Over(
                window.partitionBy().stream().map(binder).toList(),
                sortTerms(window.orderBy()),
                frame == null ? null : new Clauses.Frame(frame.unit(), bound(frame.start()), bound(frame.end())));
    }

    private Clauses.Bound bound(Window.Bound bound) {
        return new Clauses.Bound(bound.side(), bound.distance() == null ? null : binder.apply(bound.distance()));
    }

    private List<Clauses.SortTerm> sortTerms(List<SortKey> keys) {
        return keys.stream()
                .map(key -> new Clauses.SortTerm(binder.apply(key.expression()), key.descending(), key.nullsFirst()))
                .toList();
    }

    private static void refuseIf(boolean isWrong, Expression.Call call, String problem) {
        if (isWrong) {
            throw SqlException.invalid(call.function() + " " + problem + ".", call.position());
        }
    }
}
