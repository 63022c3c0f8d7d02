package dev.penstock.query.translation;

import dev.penstock.sql.tree.Expression;
import dev.penstock.store.definitions.TableColumn;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an UPDATE, or one clause of a MERGE, does to the rows for which its condition holds.
 *
 * @param values by column. An updated row keeps its values in the columns that are neither here nor defaulted
 * @param defaulted the columns that get their defaults
 * @param byName whether the clause says ALL BY NAME, so that the values are all of the source's columns
 */
public record RowAction(
        Kind kind,
        @Nullable Expression condition,
        Map<TableColumn, Expression> values,
        Set<TableColumn> defaulted,
        boolean byName) {
    public enum Kind {
        INSERT,
        UPDATE,
        DELETE
    }
}
