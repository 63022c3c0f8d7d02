package dev.penstock.query.scan;

import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.segments.ColumnRange;
import dev.penstock.store.types.ColumnType;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * A comparison of a column with constants that every row of the result satisfies, by which a scan skips segments and
 * rows.
 *
 * @param constants DuckDB SQL for the constants, in a type that sorts as the column's does
 * @param slack how far each bound is widened, in range keys, where a constant is inexact
 */
public record Restriction(TableColumn column, Kind kind, List<String> constants, long slack) {
    private static final int CONSTANTS_PER_QUERY = 1000;

    public enum Kind {
        AT_LEAST,
        AT_MOST,
        ONE_OF,
        /** The only constant is a query, each of whose rows gives the ends of an interval. */
        WITHIN_INTERVALS
    }

    /**
     * Has DuckDB evaluate the constants, and turns them into range keys. Different values may share a key, so the
     * bounds are inclusive even for a strict comparison.
     */
    KeyBounds bounds(Evaluator evaluator) throws SQLException {
        List<KeyBounds.Interval> intervals = new ArrayList<>();
        for (int first = 0; first < constants.size(); first += CONSTANTS_PER_QUERY) {
            addBounds(
                    constants.subList(first, Math.min(first + CONSTANTS_PER_QUERY, constants.size())),
                    evaluator,
                    intervals);
        }
        return new KeyBounds(column, intervals);
    }

    private void addBounds(List<String> group, Evaluator evaluator, List<KeyBounds.Interval> intervals)
            throws SQLException {
        boolean isQuery = kind == Kind.WITHIN_INTERVALS;
        try (ResultSet values = evaluator.evaluate(
                        isQuery ? group.get(0) : "SELECT unnest([" + String.join(", ", group) + "])");
                Statement plan = values.getStatement()) {
            while (values.next()) {
                if (values.getObject(1) != null) {
                    long low = key(values, 1);
                    long high = isQuery ? key(values, 2) : low;
                    intervals.add(new KeyBounds.Interval(
                            kind == Kind.AT_MOST ? Long.MIN_VALUE : Math.max(low, Long.MIN_VALUE + slack) - slack,
                            kind == Kind.AT_LEAST ? Long.MAX_VALUE : Math.min(high, Long.MAX_VALUE - slack) + slack));
                }
            }
        }
    }

    /** Runs a query in DuckDB's SQL. */
    public interface Evaluator {
        ResultSet evaluate(String sql) throws SQLException;
    }

    private long key(ResultSet value, int index) throws SQLException {
        ColumnType type = column.type();
        if (TypeRules.isExact(type)) {
            return ColumnRange.keyOf(value.getBigDecimal(index)
                    .setScale(TypeRules.scale(type), RoundingMode.FLOOR)
                    .unscaledValue());
        }
        if (TypeRules.isTemporal(type)) {
            return value.getLong(index);
        }
        if (type instanceof ColumnType.Real) {
            return ColumnRange.keyOf(value.getDouble(index));
        }
        if (type instanceof ColumnType.Bool) {
            return value.getBoolean(index) ? 1 : 0;
        }
        byte[] bytes = type instanceof ColumnType.Binary
                ? value.getBytes(index)
                : value.getString(index).getBytes(StandardCharsets.UTF_8);
        return ColumnRange.keyOf(bytes, 0, bytes.length);
    }
}
