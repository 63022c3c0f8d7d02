package dev.penstock.expressions.functions;

import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Window;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The bound clauses of a function call, such as DISTINCT and OVER. */
public record Clauses(
        Set<Expression.Call.Modifier> modifiers,
        List<SortTerm> withinGroup,
        @Nullable Over over) {
    public static final Clauses NONE = new Clauses(Set.of(), List.of(), null);

    /** An entry of ORDER BY. */
    public record SortTerm(Term term, boolean descending, boolean nullsFirst) {
        /** The SQL that follows the key, with a space before it. */
        public String directionSql() {
            return (descending ? " DESC" : " ASC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
        }
    }

    public record Over(
            List<Term> partitionBy,
            List<SortTerm> orderBy,
            @Nullable Frame frame) {}

    public record Frame(Window.Unit unit, Bound start, Bound end) {}

    /** An end of a frame. One that precedes or follows is unbounded if it has no distance. */
    public record Bound(Window.Side side, @Nullable Term distance) {}

    boolean has(Expression.Call.Modifier modifier) {
        return modifiers.contains(modifier);
    }
}
