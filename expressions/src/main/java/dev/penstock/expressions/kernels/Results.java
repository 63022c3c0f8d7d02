package dev.penstock.expressions.kernels;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Real;
import dev.penstock.store.types.ColumnType.Time;
import dev.penstock.store.types.ColumnType.Whole;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** Appends computed values to columns, checking the range of their type and the limits on size. */
public final class Results {
    public static final int MAX_VALUE_BYTES = 64 << 20;
    private static final int MAX_BATCH_BYTES = 128 << 20;
    private static final int MAX_KEPT_BYTES = 8 << 20;
    private static final int LAST_YEAR = 9999;

    private Results() {}

    /** An empty column for intermediate results. Text gets no dictionary, which would cost more than it saves. */
    public static Column newColumn(ColumnType type) {
        Column column = Column.of(type);
        if (column instanceof TextColumn text) {
            text.turnPlain();
        }
        return column;
    }

    /** Clears a column for reuse, or replaces it if it has grown too large to keep. */
    public static Column emptied(Column column, ColumnType type) {
        if (column.byteSize() > MAX_KEPT_BYTES) {
            return newColumn(type);
        }
        column.truncate(0);
        return column;
    }

    /** Fails the row if a value of this size is over the limit. */
    public static void checkValueSize(long bytes) {
        if (bytes > MAX_VALUE_BYTES) {
            throw new BadValueException(
                    "100078",
                    "22000",
                    "The result is longer than the limit of 64 MiB for one value. Compute a shorter one.");
        }
    }

    static boolean isTooLarge(long batchBytes) {
        return batchBytes > MAX_BATCH_BYTES;
    }

    /** This error fails the whole file, because which rows are past the limit depends on how the file was split. */
    static BadValueException batchTooLarge() {
        return new BadValueException(
                "100078",
                "22000",
                "An expression's results pass the limit of 128 MiB for one batch of rows. Compute shorter values.",
                true);
    }

    /** Appends a String, byte[], Boolean, Number or ZonedDateTime, whichever the type calls for. */
    public static void append(ColumnType type, @Nullable Object value, Column column) {
        if (value == null) {
            column.appendNull();
        } else if (column instanceof TextColumn text) {
            byte[] bytes = value instanceof String string ? string.getBytes(UTF_8) : (byte[]) value;
            checkValueSize(bytes.length);
            text.append(bytes, 0, bytes.length);
        } else if (column instanceof BooleanColumn booleans) {
            booleans.append((Boolean) value);
        } else if (value instanceof ZonedDateTime dateTime) {
            appendDateTime(type, dateTime, (FixedColumn) column);
        } else if (type instanceof Real) {
            ((FixedColumn) column).appendDouble(((Number) value).doubleValue());
        } else if (value instanceof BigDecimal exact) {
            appendExact(type, exact, (FixedColumn) column);
        } else {
            ((FixedColumn) column).appendLong(((Number) value).longValue());
        }
    }

    private static void appendExact(ColumnType type, BigDecimal value, FixedColumn column) {
        BigDecimal rounded = value.setScale(TypeRules.scale(type), RoundingMode.HALF_UP);
        if (rounded.precision() > TypeRules.precision(type)) {
            throw new ArithmeticException();
        }
        if (type instanceof Whole) {
            column.appendLong(rounded.longValueExact());
        } else {
            column.appendUnscaled(rounded.unscaledValue());
        }
    }

    private static void appendDateTime(ColumnType type, ZonedDateTime dateTime, FixedColumn column) {
        if (!(type instanceof Time) && (dateTime.getYear() < 0 || dateTime.getYear() > LAST_YEAR)) {
            throw new ArithmeticException();
        }
        if (type instanceof ColumnType.Date) {
            column.appendInt((int) dateTime.toLocalDate().toEpochDay());
            return;
        }
        long seconds = type instanceof Time
                ? dateTime.toLocalTime().toSecondOfDay()
                : dateTime.toEpochSecond()
                        + (TypeRules.isZoned(type) ? 0 : dateTime.getOffset().getTotalSeconds());
        int step = (int) Math.pow(10, 9 - TypeRules.precision(type));
        long unit = TypeRules.nanosPerUnit(type);
        long fraction = (dateTime.getNano() - dateTime.getNano() % step) / unit;
        long count = Math.addExact(Math.multiplyExact(seconds, 1_000_000_000L / unit), fraction);
        if (type instanceof ColumnType.TimestampTz) {
            column.appendTimestampTz(count, dateTime.getOffset().getTotalSeconds());
        } else {
            column.appendLong(count);
        }
    }
}
