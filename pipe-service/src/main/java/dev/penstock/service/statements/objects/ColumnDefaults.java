package dev.penstock.service.statements.objects;

import dev.penstock.copy.rows.AutoIncrementSource;
import dev.penstock.expressions.assignment.Evaluator;
import dev.penstock.expressions.assignment.ExpressionCompiler;
import dev.penstock.expressions.convert.ValueFormats;
import dev.penstock.expressions.names.SequenceNames;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.Constant;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.tables.TableStore;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Computes the value of a column that a statement leaves out: its DEFAULT, its next AUTOINCREMENT number, or NULL. It
 * uses the same evaluator as COPY.
 */
public final class ColumnDefaults {
    /** Appends a column's default values for a number of rows. */
    public interface Filler {
        void append(Column target, int rows);
    }

    private ColumnDefaults() {}

    static void check(TableColumn column, ZoneId zone, Position position) {
        try {
            valueNow(column, zone);
        } catch (SqlException e) {
            throw new SqlException(
                    e.code(),
                    e.sqlState(),
                    "The DEFAULT of " + column.name() + " is not valid. " + e.getMessage(),
                    position);
        }
    }

    /** Evaluates the column's DEFAULT once. Returns null if it has none, or the value is NULL. */
    static @Nullable Constant valueNow(TableColumn column, ZoneId zone) {
        if (column.defaultSql() == null || SequenceNames.inDefault(column).isPresent()) {
            return null;
        }
        Column value = Column.of(column.type());
        ofDefault(column, zone).append(value, 1);
        return value.isNull(0) ? null : Constant.of(value, 0);
    }

    public static Filler filler(TableColumn column, TableStore store, ZoneId zone) {
        TableColumn numbered = SequenceNames.inDefault(column).isEmpty()
                ? column
                : SequenceNames.numbering(column, store.definitions().current());
        if (numbered.autoIncrement() != null) {
            AutoIncrementSource numbering = store.sequences()::take;
            return (target, rows) -> numbering.append(numbered, rows, (FixedColumn) target, ColumnDefaults::fail);
        }
        return ofDefault(column, zone);
    }

    private static Filler ofDefault(TableColumn column, ZoneId zone) {
        if (column.defaultSql() == null) {
            return (target, rows) -> target.appendNulls(rows);
        }
        Evaluator evaluator = new ExpressionCompiler(zone)
                .compile(
                        SqlParser.parseExpression(column.defaultSql()),
                        input -> Optional.empty(),
                        column.type(),
                        ValueFormats.defaults(zone),
                        false)
                .newEvaluator();
        return (target, rows) -> evaluator.append(List.of(), rows, target, ColumnDefaults::fail);
    }

    /** The expression that the keyword DEFAULT stands for in VALUES. */
    static Expression expression(TableColumn column, TableStore store) {
        if (column.autoIncrement() != null) {
            return new Expression.NumberLiteral(
                    BigDecimal.valueOf(store.sequences().take(column, 1)));
        }
        return column.defaultSql() == null
                ? new Expression.NullLiteral()
                : SqlParser.parseExpression(column.defaultSql());
    }

    private static void fail(int row, BadValueException error) {
        throw new SqlException(error.code(), error.sqlState(), String.valueOf(error.getMessage()), null);
    }
}
