package dev.penstock.copy.parquet;

import dev.penstock.copy.parquet.Meaning.Kind;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.time.LocalDate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Copies a window of a column outside any list straight into a table's column. It takes a window only if every value
 * fits, and leaves any other to the conversions from text, so that those alone decide what is an error.
 */
final class TypedCopy {
    private static final int LONG_DIGITS = 18;
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();
    private static final long SECONDS_PER_DAY = 86_400;
    static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    private final ColumnReader source;

    private final Meaning meaning;
    private final int rows;
    private final long[] scratch;

    /** The scratch array has a place for each row. */
    TypedCopy(ColumnReader source, int rows, long[] scratch) {
        this.source = source;

        this.meaning = source.leaf().meaning();
        this.rows = rows;
        this.scratch = scratch;
    }

    /** False, with nothing appended, if the window must go through text. */
    boolean appendTo(Column target, ColumnType type) {
        Kind kind = meaning.kind();
        if (type instanceof ColumnType.Text text) {
            return meaning.isString() && source.isUtf8() && appendBytes((TextColumn) target, text.maxCharacters());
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
        long[] longs = longsOf(type);
        return longs != null && appendLongs((FixedColumn) target, longs);
    }

    private long @Nullable [] longsOf(ColumnType type) {
        if (type instanceof ColumnType.Whole whole) {
            return meaning.scale() == 0 ? unscaled(whole.precision()) : null;
        }
        if (type instanceof ColumnType.Real) {
            return doubleBits();
        }
        if (type instanceof ColumnType.Time time) {
            return meaning.kind() == Kind.TIME ? moments(0, 0, time.precision()) : null;
        }
        if (!(type instanceof ColumnType.Timestamp timestamp)) {
            return null;
        }
        return switch (meaning.kind()) {
            case UTC_TIMESTAMP -> moments(FIRST_DAY, LAST_DAY, timestamp.precision());
            case LOCAL_TIMESTAMP -> timestamp.zoned() ? null : moments(FIRST_DAY, LAST_DAY, timestamp.precision());
            case INT96 -> int96Moments(timestamp.precision());
            default -> null;
        };
    }

    /** The digits of integers or decimals, if each has no more than so many and fits a long. */
    private long @Nullable [] unscaled(int digits) {
        Values values = source.values();
        long most = digits > LONG_DIGITS ? Long.MAX_VALUE : POWERS_OF_TEN[digits] - 1;
        if (meaning.kind() == Kind.UNSIGNED) {
            for (int row = 0; row < rows; row++) {
                scratch[row] = Scalars.unsigned(source.leaf(), values.numbers[row]);
            }
            return within(scratch, 0, most) ? scratch : null;
        }
        if (meaning.kind() != Kind.INTEGER && meaning.kind() != Kind.DECIMAL) {
            return null;
        }
        long[] numbers = source.leaf().holdsBytes() ? fromBigEndian() : values.numbers;
        return numbers != null && (digits > LONG_DIGITS || within(numbers, -most, most)) ? numbers : null;
    }

    private long @Nullable [] fromBigEndian() {
        Values values = source.values();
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
        Values values = source.values();
        Kind kind = meaning.kind();
        if (kind == Kind.DOUBLE) {
            return values.numbers;
        }
        if (kind != Kind.FLOAT && kind != Kind.FLOAT16 && kind != Kind.INTEGER) {
            return null;
        }
        for (int row = 0; row < rows; row++) {
            scratch[row] = Double.doubleToRawLongBits(
                    kind == Kind.INTEGER ? (double) values.numbers[row] : Scalars.real(kind, values, row));
        }
        return scratch;
    }

    /** Times or timestamps in a column's unit and cut to its precision, if all lie within the days. */
    private long @Nullable [] moments(long firstDay, long lastDay, int precision) {
        Values values = source.values();
        int kept = Math.min(precision, meaning.scale());
        long divisor = POWERS_OF_TEN[meaning.scale() - kept];
        long factor = POWERS_OF_TEN[unitDigits(precision) - kept];
        long unitsPerDay = SECONDS_PER_DAY * meaning.unitsPerSecond();
        long reach = daysInReach(Math.max(meaning.scale(), unitDigits(precision)));
        long least = Math.max(firstDay, -reach) * unitsPerDay;
        long most = (Math.min(lastDay, reach) + 1) * unitsPerDay - 1;
        if (!within(values.numbers, least, most)) {
            return null;
        }
        for (int row = 0; row < rows; row++) {
            scratch[row] = (divisor == 1 ? values.numbers[row] : Math.floorDiv(values.numbers[row], divisor)) * factor;
        }
        return scratch;
    }

    private long @Nullable [] int96Moments(int precision) {
        Values values = source.values();
        int digits = unitDigits(precision);
        long reach = daysInReach(digits);
        for (int row = 0; row < rows; row++) {
            long day = source.isNull(row) ? 0 : Scalars.int96EpochDay(values, row);
            if (day < Math.max(FIRST_DAY, -reach) || day > Math.min(LAST_DAY, reach)) {
                return null;
            }
            long steps = Scalars.int96NanosecondOfDay(values, row) / POWERS_OF_TEN[9 - precision];
            scratch[row] = day * SECONDS_PER_DAY * POWERS_OF_TEN[digits] + steps * POWERS_OF_TEN[digits - precision];
        }
        return scratch;
    }

    private static int unitDigits(int precision) {
        return precision > ColumnType.MICROSECONDS ? 9 : ColumnType.MICROSECONDS;
    }

    /** How many whole days from 1970 a long can count, in seconds with so many digits. */
    private static long daysInReach(int digits) {
        return Long.MAX_VALUE / POWERS_OF_TEN[digits] / SECONDS_PER_DAY - 1;
    }

    private boolean within(long[] numbers, long least, long most) {
        for (int row = 0; row < rows; row++) {
            if (numbers[row] < least || numbers[row] > most) {
                return false;
            }
        }
        return true;
    }

    private boolean appendDecimals(FixedColumn target, ColumnType.Decimal type) {
        int added = type.scale() - meaning.scale();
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
        Values values = source.values();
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
        Values values = source.values();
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
