package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.StatementParser.PointInTimeContext;
import dev.penstock.sql.tree.PointInTime;
import dev.penstock.sql.tree.SqlException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds the AT or BEFORE clause of a query or a CLONE. */
final class PointInTimeBuilder {
    private PointInTimeBuilder() {}

    static @Nullable PointInTime of(@Nullable PointInTimeContext context, QueryBuilder queries) {
        if (context == null) {
            return null;
        }
        String word = Terminals.identifier(context.identifier());
        PointInTime.Kind kind = Arrays.stream(PointInTime.Kind.values())
                .filter(known -> known.name().equals(word))
                .findFirst()
                .orElseThrow(() -> SqlException.invalid(
                        "AT and BEFORE take OFFSET, TIMESTAMP or STATEMENT, but not " + word + ".",
                        Terminals.position(context.identifier())));
        return new PointInTime(
                context.BEFORE() != null, kind, queries.expression(context.expression()), Terminals.position(context));
    }
}
