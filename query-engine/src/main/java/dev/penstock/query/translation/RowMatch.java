package dev.penstock.query.translation;

import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Relation;
import dev.penstock.store.definitions.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a DELETE, UPDATE or MERGE finds the rows of its table.
 *
 * @param sources the relations of its USING or FROM clause
 * @param keyword what comes before the condition: WHERE or ON
 * @param statement the whole syntax tree
 */
public record RowMatch(
        Table table,
        Relation.@Nullable Alias alias,
        List<Relation> sources,
        String keyword,
        @Nullable Expression condition,
        Record statement) {}
