package dev.penstock.query.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Converts single values between a column and the boxed classes that {@link Rows} lists. */
public final class BoxedValues {
    private static final long NANOSECONDS_PER_SECOND = 1_000_000_000;

    private BoxedValues() {}

    /** Appends a value of the class that {@link Rows} gives for the type. */
    public static void append(@Nullable Object value, ColumnType type, Column column) {
        if (value == null) {
            column.appendNull();
        } else if (column instanceof TextColumn text) {
            byte[] bytes =
                    value instanceof byte[] binary ? binary : value.toString().getBytes(UTF_8);
            text.append(bytes, 0, bytes.length);
        } else if (column instanceof BooleanColumn booleans) {
            booleans.append((Boolean) value);
        } else if (type instanceof ColumnType.Decimal decimal) {
            ((FixedColumn) column)
                    .appendUnscaled(
                            ((BigDecimal) value).setScale(decimal.scale()).unscaledValue());
        } else if (value instanceof Double number) {
            ((FixedColumn) column).appendDouble(number);
        } else if (value instanceof OffsetDateTime timestamp) {
            ((FixedColumn) column)
                    .appendTimestampTz(
                            unitsOf(timestamp.toInstant(), unitsPerSecond(type)),
                            timestamp.getOffset().getTotalSeconds());
        } else if (value instanceof LocalDate date) {
            ((FixedColumn) column).appendInt((int) date.toEpochDay());
        } else {
            ((FixedColumn) column)
                    .appendLong(value instanceof Long whole ? whole : unitsOf(value, unitsPerSecond(type)));
        }
    }

    private static long unitsOf(Object temporal, long perSecond) {
        Instant instant = temporal instanceof LocalTime time
                ? Instant.EPOCH.plusNanos(time.toNanoOfDay())
                : temporal instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) temporal;
        return instant.getEpochSecond() * perSecond + instant.getNano() / (NANOSECONDS_PER_SECOND / perSecond);
    }

    /** A value of the class that {@link Rows} gives for the type. */
    public static @Nullable Object valueAt(Column column, int row, ColumnType type) {
        if (column.isNull(row)) {
            return null;
        }
        if (column instanceof TextColumn text) {
            return type instanceof ColumnType.Binary
                    ? Arrays.copyOfRange(text.bytes(), text.start(row), text.end(row))
                    : text.getString(row);
        }
        if (!(column instanceof FixedColumn fixed)) {
            return ((BooleanColumn) column).get(row);
        }
        if (type instanceof ColumnType.Decimal decimal) {
            return new BigDecimal(fixed.getUnscaled(row), decimal.scale());
        }
        if (type instanceof ColumnType.Date) {
            return LocalDate.ofEpochDay(fixed.getInt(row));
        }
        if (type instanceof ColumnType.TimestampTz timestamp) {
            return ((Instant) temporalOf(fixed.getInstant(row), timestamp.instantType()))
                    .atOffset(ZoneOffset.ofTotalSeconds(fixed.getOffsetSeconds(row)));
        }
        if (type instanceof ColumnType.Real) {
            return fixed.getDouble(row);
        }
        return type instanceof ColumnType.Whole ? fixed.getLong(row) : temporalOf(fixed.getLong(row), type);
    }

    private static Object temporalOf(long units, ColumnType type) {
        long perSecond = unitsPerSecond(type);
        Instant instant =
                Instant.ofEpochSecond(units / perSecond, units % perSecond * (NANOSECONDS_PER_SECOND / perSecond));
        if (type instanceof ColumnType.Timestamp timestamp) {
            return timestamp.zoned() ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        }
        return LocalTime.ofInstant(instant, ZoneOffset.UTC);
    }

    private static long unitsPerSecond(ColumnType type) {
        return NANOSECONDS_PER_SECOND / TypeRules.nanosPerUnit(type);
    }
}
