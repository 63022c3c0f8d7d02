package dev.penstock.query.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.query.rows.ResultColumn;
import dev.penstock.query.terms.Moments;
import dev.penstock.query.translation.Plan;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns DuckDB's values into those that {@link Rows} promises. */
final class ResultValues {
    private ResultValues() {}

    /** The plan's query, with its text as bytes. The driver makes each String through calls from C++, at four times the cost. */
    static String sqlOf(Plan plan) {
        List<ResultColumn> columns = plan.columns();
        if (columns.stream().noneMatch(column -> isText(column.type()))) {
            return plan.sql();
        }
        List<String> names = IntStream.range(0, columns.size())
                .mapToObj(index -> "c" + index)
                .toList();
        String values = IntStream.range(0, columns.size())
                .mapToObj(index -> isText(columns.get(index).type())
                        ? "encode(" + names.get(index) + "::VARCHAR)"
                        : names.get(index))
                .collect(Collectors.joining(", "));
        return "SELECT " + values + " FROM (" + plan.sql() + ") result(" + String.join(", ", names) + ")";
    }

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
        byte[] bytes = results.getBytes(index);
        return bytes != null && isText(type) ? new String(bytes, UTF_8) : bytes;
    }

    private static boolean isText(ColumnType type) {
        return type instanceof ColumnType.Text || type instanceof ColumnType.Json;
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
