package dev.penstock.query.translation;

import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.PointInTime;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.TypeName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.retention.PastNotKeptException;
import dev.penstock.store.retention.TimeTravel;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the version of a table that an AT or BEFORE clause names.
 *
 * @param start when the statement began, which an OFFSET counts from
 */
public record PastVersions(TimeTravel past, PastVersions.Constants constants, Instant start) {
    /** Computes an expression that uses no column. */
    @FunctionalInterface
    public interface Constants {
        @Nullable
        Object evaluate(Expression expression);
    }

    /** Any offset beyond this is beyond every retention, and would overflow a time. */
    private static final double MAX_OFFSET_SECONDS = 1e10;

    public long find(Table table, PointInTime point) {
        try {
            return switch (point.kind()) {
                case OFFSET -> {
                    double seconds = Math.max(-MAX_OFFSET_SECONDS, (Double) value(point, "FLOAT"));
                    if (!(seconds <= 0)) {
                        throw SqlException.invalid(
                                "OFFSET counts seconds back from now, so it must be negative, as in -60.",
                                point.position());
                    }
                    yield past.atTime(table, start.plusMillis(Math.round(seconds * 1000)), point.before());
                }
                case TIMESTAMP -> {
                    Instant time = (Instant) value(point, "TIMESTAMP_LTZ");
                    if (time.isAfter(Instant.now())) {
                        throw notAvailable(
                                "Future data is not yet available for table " + table.name() + ": " + time
                                        + " is yet to come.",
                                point);
                    }
                    yield past.atTime(table, time, point.before());
                }
                case STATEMENT -> past.atStatement(table, (String) value(point, "VARCHAR"), point.before());
            };
        } catch (PastNotKeptException e) {
            throw notAvailable(String.valueOf(e.getMessage()), point);
        }
    }

    private Object value(PointInTime point, String type) {
        Object value = constants.evaluate(
                new Expression.Cast(point.value(), new TypeName(type, List.of(), point.position()), false));
        if (value == null) {
            throw SqlException.invalid("The " + point.kind() + " of AT or BEFORE cannot be NULL.", point.position());
        }
        return value;
    }

    private static SqlException notAvailable(String message, PointInTime point) {
        return new SqlException("000707", "02000", message, point.position());
    }
}
