package dev.penstock.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query with the clauses that apply to its whole result. TOP and FETCH are both held as the limit. */
public record Query(
        List<NamedQuery> with,
        QueryBody body,
        List<SortKey> orderBy,
        @Nullable Long limit,
        long offset) implements QueryBody {

    /** A common table expression. As in Snowflake, it may refer to itself with or without the word RECURSIVE. */
    public record NamedQuery(String name, List<String> columns, Query query, Position position) {}
}
