package dev.penstock.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query without its WITH, ORDER BY and LIMIT. A {@link Query} used as a body is a parenthesized subquery. */
public sealed interface QueryBody permits Query, QueryBody.Select, QueryBody.Values, QueryBody.SetOperation {
    record Select(
            boolean distinct,
            List<SelectItem> items,
            List<Relation> from,
            @Nullable Expression where,
            List<Grouping> groupBy,
            @Nullable Expression having,
            @Nullable Expression qualify)
            implements QueryBody {}

    /** Rows of equal length. */
    record Values(List<List<Expression>> rows) implements QueryBody {}

    /** Set operations, applied from left to right. They are a list so that a long chain is not a deep tree. */
    record SetOperation(QueryBody first, List<Step> steps) implements QueryBody {
        public record Step(Operator operator, QueryBody operand) {}

        public enum Operator {
            UNION,
            UNION_ALL,
            EXCEPT,
            INTERSECT
        }
    }
}
