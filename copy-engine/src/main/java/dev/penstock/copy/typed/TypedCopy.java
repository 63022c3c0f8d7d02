package dev.penstock.copy.typed;

import dev.penstock.copy.typed.LogicalTypeInfo.Kind;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.time.LocalDate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The fast path that copies a window of a flat Parquet column or Avro field straight into a table's column. If any
 * value does not fit, it leaves the whole window to the text conversions, so that they alone decide what is an error.
 */
public final class TypedCopy {
    private static final int LONG_DIGITS = 18;
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();
    private static final long SECONDS_PER_DAY = 86_400;
    public static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    public static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    /** One column of the window. */
    public interface Source {
        LogicalTypeInfo logicalType();

        DecodedValues values();

        boolean hasNulls();

        boolean isNull(int row);

        /** Whether every value is valid UTF-8. */
        boolean isUtf8();

        /** Appends the values as dictionary codes. Returns false unless both sides use a dictionary and all strings fit. */
        default boolean appendCoded(TextColumn target, int maxBytes) {
            return false;
        }
    }

    private final Source source;

    private final LogicalTypeInfo logicalType;
    private final int rows;
    private final long[] scratch;

    /** {@code scratch} must have room for every row. */
    public TypedCopy(Source source, int rows, long[] scratch) {
        this.source = source;

        this.logicalType = source.logicalType();
        this.rows = rows;
        this.scratch = scratch;
    }

    /** Appends the window, or returns false, with nothing appended, if it must be converted through text. */
    public boolean appendTo(Column target, ColumnType type) {
        Kind kind = logicalType.kind();
        if (type instanceof ColumnType.Text text) {
            return logicalType.isString() && source.isUtf8() && appendBytes((TextColumn) target, text.maxCharacters());
        }
        if (type instanceof ColumnType.Binary binary) {
            return (kind == Kind.BINARY || kind == Kind.BYTES_AS_TEXT)
                    && appendBytes((TextColumn) target, binary.maxBytes());
        }
        if (type instanceof ColumnType.Bool) {
            return kind == Kind.BOOLEAN && appendBooleans((BooleanColumn) target);
        }
        if (type instanceof ColumnType.Date) {
            return kind == Kind.DATE
                    && within(source.values().numbers, FIRST_DAY, LAST_DAY)
                    && appendDays((FixedColumn) target);
        }
        if (type instanceof ColumnType.Decimal decimal) {
            return appendDecimals((FixedColumn) target, decimal);
        }
        if (type instanceof ColumnType.TimestampTz timestamp) {
            long[] instants = longsOf(timestamp.instantType());
            return instants != null && appendAtUtc((FixedColumn) target, instants);
        }
        long[] longs = longsOf(type);
        return longs != null && appendLongs((FixedColumn) target, longs);
    }

    private long @Nullable [] longsOf(ColumnType type) {
        if (type instanceof ColumnType.Whole whole) {
            return logicalType.scale() == 0 ? unscaled(whole.precision()) : null;
        }
        if (type instanceof ColumnType.Real) {
            return doubleBits();
        }
        if (type instanceof ColumnType.Time time) {
            return logicalType.kind() == Kind.TIME ? timeValues(0, 0, time.precision()) : null;
        }
        if (!(type instanceof ColumnType.Timestamp timestamp)) {
            return null;
        }
        return switch (logicalType.kind()) {
            case UTC_TIMESTAMP -> timeValues(FIRST_DAY, LAST_DAY, timestamp.precision());
            case LOCAL_TIMESTAMP -> timestamp.zoned() ? null : timeValues(FIRST_DAY, LAST_DAY, timestamp.precision());
            case INT96 -> int96Timestamps(timestamp.precision());
            default -> null;
        };
    }

    /** The unscaled values of integers or decimals, or null unless all fit both {@code digits} and a long. */
    private long @Nullable [] unscaled(int digits) {
        DecodedValues values = source.values();
        long max = digits > LONG_DIGITS ? Long.MAX_VALUE : POWERS_OF_TEN[digits] - 1;
        if (logicalType.kind() == Kind.UNSIGNED) {
            for (int row = 0; row < rows; row++) {
                scratch[row] = PhysicalValues.unsigned(logicalType, values.numbers[row]);
            }
            return within(scratch, 0, max) ? scratch : null;
        }
        if (logicalType.kind() != Kind.INTEGER && logicalType.kind() != Kind.DECIMAL) {
            return null;
        }
        long[] numbers = values.holdsBytes() ? fromBigEndian() : values.numbers;
        return numbers != null && (digits > LONG_DIGITS || within(numbers, -max, max)) ? numbers : null;
    }

    private long @Nullable [] fromBigEndian() {
        DecodedValues values = source.values();
        for (int row = 0; row < rows; row++) {
            byte[] bytes = values.arrays[row];
            if (values.starts[row] == values.ends[row] && !source.isNull(row)) {
                return null;
            }
            long number = bytes[values.starts[row]];
            for (int at = values.starts[row] + 1; at < values.ends[row]; at++) {
                if ((number << Byte.SIZE) >> Byte.SIZE != number) {
                    return null;
                }
                number = (number << Byte.SIZE) | (bytes[at] & 0xFF);
            }
            scratch[row] = number;
        }
        return scratch;
    }

    private long @Nullable [] doubleBits() {
        DecodedValues values = source.values();
        Kind kind = logicalType.kind();
        if (kind == Kind.DOUBLE) {
            return values.numbers;
        }
        if (kind != Kind.FLOAT && kind != Kind.FLOAT16 && kind != Kind.INTEGER) {
            return null;
        }
        for (int row = 0; row < rows; row++) {
            scratch[row] = Double.doubleToRawLongBits(
                    kind == Kind.INTEGER ? (double) values.numbers[row] : PhysicalValues.real(kind, values, row));
        }
        return scratch;
    }

    /** Times or timestamps in the column's unit and precision, or null unless all are within the given days. */
    private long @Nullable [] timeValues(long firstDay, long lastDay, int precision) {
        DecodedValues values = source.values();
        int kept = Math.min(precision, logicalType.scale());
        long divisor = POWERS_OF_TEN[logicalType.scale() - kept];
        long factor = POWERS_OF_TEN[unitDigits(precision) - kept];
        long unitsPerDay = SECONDS_PER_DAY * logicalType.unitsPerSecond();
        long reach = maxDays(Math.max(logicalType.scale(), unitDigits(precision)));
        long min = Math.max(firstDay, -reach) * unitsPerDay;
        long max = (Math.min(lastDay, reach) + 1) * unitsPerDay - 1;
        if (!within(values.numbers, min, max)) {
            return null;
        }
        for (int row = 0; row < rows; row++) {
            scratch[row] = (divisor == 1 ? values.numbers[row] : Math.floorDiv(values.numbers[row], divisor)) * factor;
        }
        return scratch;
    }

    private long @Nullable [] int96Timestamps(int precision) {
        DecodedValues values = source.values();
        int digits = unitDigits(precision);
        long reach = maxDays(digits);
        for (int row = 0; row < rows; row++) {
            long day = source.isNull(row) ? 0 : PhysicalValues.int96EpochDay(values, row);
            if (day < Math.max(FIRST_DAY, -reach) || day > Math.min(LAST_DAY, reach)) {
                return null;
            }
            long steps = PhysicalValues.int96NanosecondOfDay(values, row) / POWERS_OF_TEN[9 - precision];
            scratch[row] = day * SECONDS_PER_DAY * POWERS_OF_TEN[digits] + steps * POWERS_OF_TEN[digits - precision];
        }
        return scratch;
    }

    private static int unitDigits(int precision) {
        return precision > ColumnType.MICROSECONDS ? 9 : ColumnType.MICROSECONDS;
    }

    /** The number of whole days from 1970 that a long can hold, with this many digits of fractional seconds. */
    private static long maxDays(int digits) {
        return Long.MAX_VALUE / POWERS_OF_TEN[digits] / SECONDS_PER_DAY - 1;
    }

    private boolean within(long[] numbers, long min, long max) {
        for (int row = 0; row < rows; row++) {
            if (numbers[row] < min || numbers[row] > max) {
                return false;
            }
        }
        return true;
    }

    private boolean appendDecimals(FixedColumn target, ColumnType.Decimal type) {
        int added = type.scale() - logicalType.scale();
        long[] digits = added < 0 || added > LONG_DIGITS ? null : unscaled(type.precision() - added);
        if (digits == null) {
            return false;
        }
        long factor = POWERS_OF_TEN[added];
        target.reserve(rows);
        for (int row = 0; row < rows; row++) {
            if (source.isNull(row)) {
                target.appendNull();
            } else {
                target.appendUnscaled(digits[row] * factor, Math.multiplyHigh(digits[row], factor));
            }
        }
        return true;
    }

    private boolean appendLongs(FixedColumn target, long[] longs) {
        int first = target.size();
        target.appendLongs(longs, rows);
        for (int row = 0; source.hasNulls() && row < rows; row++) {
            if (source.isNull(row)) {
                target.setNull(first + row);
            }
        }
        return true;
    }

    private boolean appendAtUtc(FixedColumn target, long[] instants) {
        target.reserve(rows);
        for (int row = 0; row < rows; row++) {
            if (source.isNull(row)) {
                target.appendNull();
            } else {
                target.appendTimestampTz(instants[row], 0);
            }
        }
        return true;
    }

    private boolean appendDays(FixedColumn target) {
        for (int row = 0; row < rows; row++) {
            if (source.isNull(row)) {
                target.appendNull();
            } else {
                target.appendInt((int) source.values().numbers[row]);
            }
        }
        return true;
    }

    private boolean appendBooleans(BooleanColumn target) {
        DecodedValues values = source.values();
        for (int row = 0; row < rows; row++) {
            if (source.isNull(row)) {
                target.appendNull();
            } else {
                target.append(values.numbers[row] != 0);
            }
        }
        return true;
    }

    private boolean appendBytes(TextColumn target, int maxBytes) {
        if (source.appendCoded(target, maxBytes)) {
            return true;
        }
        DecodedValues values = source.values();
        if (values.longest(rows) > maxBytes) {
            return false;
        }
        for (int row = 0; row < rows; row++) {
            if (source.isNull(row)) {
                target.appendNull();
            } else {
                target.append(values.arrays[row], values.starts[row], values.ends[row]);
            }
        }
        return true;
    }
}
