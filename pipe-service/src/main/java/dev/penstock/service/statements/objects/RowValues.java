package dev.penstock.service.statements.objects;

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
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Puts the values of {@link Rows} into columns. */
final class RowValues {
    private static final int NANOS_PER_MICRO = 1000;

    private RowValues() {}

    static void append(Column column, ColumnType type, @Nullable Object value) {
        if (value == null) {
            column.appendNull();
        } else if (column instanceof BooleanColumn booleans) {
            booleans.append((Boolean) value);
        } else if (column instanceof FixedColumn fixed) {
            appendFixed(fixed, type, value);
        } else if (value instanceof byte[] bytes) {
            ((TextColumn) column).append(bytes, 0, bytes.length);
        } else {
            ((TextColumn) column).append((String) value);
        }
    }

    private static void appendFixed(FixedColumn column, ColumnType type, Object value) {
        if (type instanceof ColumnType.Decimal decimal) {
            column.appendUnscaled(((BigDecimal) value).setScale(decimal.scale()).unscaledValue());
        } else if (type instanceof ColumnType.Real) {
            column.appendDouble((Double) value);
        } else if (type instanceof ColumnType.Date) {
            column.appendInt(Math.toIntExact(((LocalDate) value).toEpochDay()));
        } else if (type instanceof ColumnType.Time time) {
            column.appendLong(((LocalTime) value).toNanoOfDay() / (time.countsNanoseconds() ? 1 : NANOS_PER_MICRO));
        } else if (type instanceof ColumnType.Timestamp timestamp) {
            Instant instant = value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
            long perSecond = timestamp.countsNanoseconds() ? 1_000_000_000 : 1_000_000;
            // The value came from such a count, so any overflow on the way cancels out.
            column.appendLong(instant.getEpochSecond() * perSecond
                    + instant.getNano() / (timestamp.countsNanoseconds() ? 1 : NANOS_PER_MICRO));
        } else {
            column.appendLong((Long) value);
        }
    }
}
