package dev.penstock.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry of a select list. */
public sealed interface SelectItem {
    /** {@code *} or {@code t.*}, with its EXCLUDE, REPLACE and RENAME clauses. */
    record AllColumns(
            @Nullable Name table,
            List<String> excluded,
            List<Replacement> replaced,
            List<Renaming> renamed,
            Position position)
            implements SelectItem {
        public AllColumns(@Nullable Name table, Position position) {
            this(table, List.of(), List.of(), List.of(), position);
        }

        /** Whether it has none of those clauses. */
        public boolean isPlain() {
            return excluded.isEmpty() && replaced.isEmpty() && renamed.isEmpty();
        }
    }

    /** {@code value AS column}. */
    record Replacement(Expression value, String column) {}

    /** {@code column AS name}. */
    record Renaming(String column, String name) {}

    /** One expression. {@code text} is its source, which names the column if there is no alias. */
    record Single(Expression expression, @Nullable String alias, String text) implements SelectItem {}
}
