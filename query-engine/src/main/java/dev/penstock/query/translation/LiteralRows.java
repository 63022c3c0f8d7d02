package dev.penstock.query.translation;

import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.QueryBody;
import dev.penstock.sql.tree.Relation;
import dev.penstock.sql.tree.SelectItem;
import dev.penstock.store.types.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns the literals of a long INSERT into a batch of text. As SQL, each would cost DuckDB kilobytes outside its memory
 * limit.
 */
final class LiteralRows {
    private static final int MAX_ROWS_AS_SQL = 100;

    private LiteralRows() {}

    /**
     * The query that reads the batch. Empty if the list is short, or if a value might convert differently from its
     * text.
     */
    static Optional<Query> asBatch(QueryBody.Values values, List<ColumnType> targets) {
        if (values.rows().size() <= MAX_ROWS_AS_SQL) {
            return Optional.empty();
        }
        List<List<@Nullable String>> columns = new ArrayList<>();
        List<SelectItem> items = new ArrayList<>();
        for (ColumnType target : targets) {
            List<@Nullable String> column = new ArrayList<>();
            for (List<Expression> row : values.rows()) {
                Expression value = row.get(columns.size());
                String text = textOf(value, target);
                if (text == null && !(value instanceof Expression.NullLiteral)) {
                    return Optional.empty();
                }
                column.add(text);
            }
            columns.add(column);
            items.add(new SelectItem.Single(
                    new Expression.Column(null, Relation.Batch.columnName(columns.size()), Relation.Batch.NOWHERE),
                    null,
                    "value"));
        }
        QueryBody select =
                new QueryBody.Select(false, items, List.of(new Relation.Batch(columns)), null, List.of(), null, null);
        return Optional.of(new Query(List.of(), select, List.of(), null, 0));
    }

    private static @Nullable String textOf(Expression value, ColumnType target) {
        if (target instanceof ColumnType.Json) {
            return null;
        }
        if (value instanceof Expression.NumberLiteral number
                && (target instanceof ColumnType.Whole
                        || target instanceof ColumnType.Decimal
                        || target instanceof ColumnType.Real)) {
            return number.value().toString();
        }
        if (value instanceof Expression.BooleanLiteral truth && target instanceof ColumnType.Bool) {
            return String.valueOf(truth.value());
        }
        return value instanceof Expression.TextLiteral text ? text.value() : null;
    }
}
