package dev.penstock.query.scan;

import dev.penstock.expressions.types.TypeRules;
import dev.penstock.query.driver.ChunkReader;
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
        ONE_OF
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

        try (ResultSet values = evaluator.evaluate("SELECT unnest([" + String.join(", ", group) + "])");
                Statement plan = values.getStatement()) {
            while (values.next()) {
                if (values.getObject(1) != null) {
                    long key = key(values);
                    intervals.add(new KeyBounds.Interval(
                            kind == Kind.AT_MOST ? Long.MIN_VALUE : Math.max(key, Long.MIN_VALUE + slack) - slack,
                            kind == Kind.AT_LEAST ? Long.MAX_VALUE : Math.min(key, Long.MAX_VALUE - slack) + slack));
                }
            }
        }
    }

    /** Runs a query in DuckDB's SQL. */
    public interface Evaluator {
        ResultSet evaluate(String sql) throws SQLException;

        /** For a result of many rows. */
        ChunkReader read(String sql, List<ColumnType> types) throws SQLException;
    }

    private long key(ResultSet value) throws SQLException {
        ColumnType type = column.type();
        if (TypeRules.isExact(type)) {
            return ColumnRange.keyOf(value.getBigDecimal(1)
                    .setScale(TypeRules.scale(type), RoundingMode.FLOOR)
                    .unscaledValue());
        }
        if (TypeRules.isTemporal(type)) {
            return value.getLong(1);
        }
        if (type instanceof ColumnType.Real) {
            return ColumnRange.keyOf(value.getDouble(1));
        }
        if (type instanceof ColumnType.Bool) {
            return value.getBoolean(1) ? 1 : 0;
        }
        byte[] bytes = type instanceof ColumnType.Binary
                ? value.getBytes(1)
                : value.getString(1).getBytes(StandardCharsets.UTF_8);
        return ColumnRange.keyOf(bytes, 0, bytes.length);
    }
}
