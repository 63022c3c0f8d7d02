package dev.penstock.service.statements.objects;

import static java.util.Objects.requireNonNull;

import dev.penstock.query.external.ExternalTables;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.engine.Engine;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.QueryBody;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.definitions.Namespace;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works out what a column gets when a statement gives it no value. */
final class ColumnDefaults {
    private ColumnDefaults() {}

    static void check(TableColumn column, Engine engine, Position position) {
        try {
            evaluate(column, engine);
        } catch (SqlException e) {
            throw new SqlException(
                    e.code(),
                    e.sqlState(),
                    "The DEFAULT of " + column.name() + " is not valid. " + e.getMessage(),
                    position);
        }
    }

    /** The value of the column's DEFAULT at this moment, as {@link Rows} gives it. */
    static @Nullable Object evaluate(TableColumn column, Engine engine) {
        if (column.defaultSql() == null) {
            return null;
        }
        QueryBody row = new QueryBody.Values(List.of(List.of(SqlParser.parseExpression(column.defaultSql()))));
        Query query = new Query(List.of(), row, List.of(), null, 0);
        try (Rows rows = engine.queries().run(query, Namespace.DEFAULT, ExternalTables.NONE, List.of(column.type()))) {
            return requireNonNull(rows.next()).get(0);
        }
    }

    /** Gives each row its value: the next of a sequence, or the DEFAULT as it is now. */
    static Supplier<@Nullable Object> supplier(TableColumn column, Engine engine) {
        if (column.autoIncrement() != null) {
            return () -> {
                BigDecimal value = nextInSequence(column, engine);
                return column.type() instanceof ColumnType.Whole ? (Object) value.longValueExact() : value;
            };
        }
        Object value = evaluate(column, engine);
        return () -> value;
    }

    /** What the word DEFAULT stands for in VALUES. */
    static Expression expression(TableColumn column, Engine engine) {
        if (column.autoIncrement() != null) {
            return new Expression.NumberLiteral(nextInSequence(column, engine));
        }
        return column.defaultSql() == null
                ? new Expression.NullLiteral()
                : SqlParser.parseExpression(column.defaultSql());
    }

    private static BigDecimal nextInSequence(TableColumn column, Engine engine) {
        BigDecimal value = BigDecimal.valueOf(engine.store().sequences().take(column, 1));
        int digits = column.type() instanceof ColumnType.Decimal decimal
                ? decimal.precision() - decimal.scale()
                : ((ColumnType.Whole) column.type()).precision();
        if (value.precision() > digits) {
            throw new SqlException(
                    "100046",
                    "22003",
                    "The AUTOINCREMENT value " + value + " does not fit " + column.name() + ", which is "
                            + column.type() + ".",
                    null);
        }
        return value;
    }
}
