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
 * A condition on a column that every row of the result meets.
 *
 * @param constants what the column is compared with, in a type that orders as the column's does
 * @param slack by how many keys the constants may be off
 */
public record Restriction(TableColumn column, Kind kind, List<String> constants, long slack) {
    private static final int CONSTANTS_PER_QUERY = 1000;

    public enum Kind {
        AT_LEAST,
        AT_MOST,
        ONE_OF
    }

    /**
     * DuckDB works the constants out, as it will again. Different values may share a key, so even a strict comparison admits
     * an equal key.
     */
    KeyBounds bounds(Evaluator evaluator) throws SQLException {
        List<KeyBounds.Pair> pairs = new ArrayList<>();
        for (int first = 0; first < constants.size(); first += CONSTANTS_PER_QUERY) {
            addBounds(
                    constants.subList(first, Math.min(first + CONSTANTS_PER_QUERY, constants.size())),
                    evaluator,
                    pairs);
        }
        return new KeyBounds(column, pairs);
    }

    private void addBounds(List<String> some, Evaluator evaluator, List<KeyBounds.Pair> pairs) throws SQLException {
        try (ResultSet values = evaluator.evaluate("SELECT unnest([" + String.join(", ", some) + "])");
                Statement plan = values.getStatement()) {
            while (values.next()) {
                if (values.getObject(1) != null) {
                    long key = key(values);
                    pairs.add(new KeyBounds.Pair(
                            kind == Kind.AT_MOST ? Long.MIN_VALUE : Math.max(key, Long.MIN_VALUE + slack) - slack,
                            kind == Kind.AT_LEAST ? Long.MAX_VALUE : Math.min(key, Long.MAX_VALUE - slack) + slack));
                }
            }
        }
    }

    /** Runs a query of DuckDB's. */
    public interface Evaluator {
        ResultSet evaluate(String sql) throws SQLException;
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
