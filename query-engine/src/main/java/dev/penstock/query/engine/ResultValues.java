package dev.penstock.query.engine;

import dev.penstock.copy.functions.terms.TypeRules;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.terms.Moments;
import dev.penstock.store.types.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns DuckDB's values into those that {@link Rows} promises. */
final class ResultValues {
    private ResultValues() {}

    static List<@Nullable Object> row(ResultSet results, List<ResultColumn> columns) throws SQLException {
        List<@Nullable Object> row = new ArrayList<>(columns.size());
        for (ResultColumn column : columns) {
            Object value = value(results, row.size() + 1, column.type());
            row.add(results.wasNull() ? null : value);
        }
        return row;
    }

    private static @Nullable Object value(ResultSet results, int index, ColumnType type) throws SQLException {
        if (TypeRules.isTemporal(type)) {
            return moment(results.getLong(index), type);
        }
        if (type instanceof ColumnType.Whole) {
            return results.getLong(index);
        }
        if (type instanceof ColumnType.Decimal) {
            return results.getBigDecimal(index);
        }
        if (type instanceof ColumnType.Real) {
            return results.getDouble(index);
        }
        if (type instanceof ColumnType.Bool) {
            return results.getBoolean(index);
        }
        return type instanceof ColumnType.Binary ? results.getBytes(index) : results.getString(index);
    }

    private static Object moment(long count, ColumnType type) {
        if (type instanceof ColumnType.Timestamp timestamp) {
            Instant instant =
                    Instant.EPOCH.plus(count, timestamp.countsNanoseconds() ? ChronoUnit.NANOS : ChronoUnit.MICROS);
            return timestamp.zoned() ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        }
        try {
            return type instanceof ColumnType.Time
                    ? LocalTime.ofNanoOfDay(count * Moments.unit(type))
                    : LocalDate.ofEpochDay(count);
        } catch (DateTimeException beyondTheCalendar) {
            throw Failures.outOfRange("A date is out of range.");
        }
    }
}
