package dev.penstock.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One WHEN clause of a MERGE. {@code condition} is what follows its AND. */
public record MergeClause(@Nullable Expression condition, Action action, Position position) {
    /** What the clause does. Only INSERT is for source rows that match no target row. */
    public sealed interface Action {
        default boolean inserts() {
            return this instanceof InsertValues || this instanceof InsertAllByName;
        }
    }

    public record UpdateSet(List<SetItem> set) implements Action {}

    public record UpdateAllByName() implements Action {}

    public record DeleteRow() implements Action {}

    /** {@code columns} is empty when the clause lists none. A value may be {@link Expression.Default}. */
    public record InsertValues(List<String> columns, List<Expression> values) implements Action {}

    public record InsertAllByName() implements Action {}
}
