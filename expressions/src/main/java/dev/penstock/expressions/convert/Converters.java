package dev.penstock.expressions.convert;

import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.BinaryFormat;
import dev.penstock.expressions.text.BooleanParser;
import dev.penstock.expressions.text.DateParser;
import dev.penstock.expressions.text.DateTimeFormat;
import dev.penstock.expressions.text.DayOrder;
import dev.penstock.expressions.text.DecimalParser;
import dev.penstock.expressions.text.DoubleParser;
import dev.penstock.expressions.text.EpochRule;
import dev.penstock.expressions.text.JsonText;
import dev.penstock.expressions.text.LongParser;
import dev.penstock.expressions.text.NumberStyle;
import dev.penstock.expressions.text.TimeParser;
import dev.penstock.expressions.text.TimestampParser;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Bytes;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.time.ZoneId;
import java.util.function.Supplier;

/**
 * Makes the {@link Converter} for each type. The loops look alike but are kept separate, so that the JIT sees one
 * parser in each and inlines it.
 */
public final class Converters {
    private Converters() {}

    /**
     * Makes a converter.
     *
     * @param dayOrder whether the file's dates with slashes have the day or the month first
     * @param truncate whether over-long text is cut to its column's length
     */
    public static Converter to(ColumnType type, ValueFormats formats, Supplier<DayOrder> dayOrder, boolean truncate) {
        return to(type, formats, dayOrder, () -> EpochRule.BY_LENGTH, truncate);
    }

    /** Makes a converter that is also told the unit of the column's epoch values. */
    public static Converter to(
            ColumnType type,
            ValueFormats formats,
            Supplier<DayOrder> dayOrder,
            Supplier<EpochRule> epochs,
            boolean truncate) {
        return make(type, formats, dayOrder, epochs, truncate, false);
    }

    /** The explicit cast of a file's field to a date or timestamp. */
    public static Converter forDatedCast(ColumnType type, ZoneId zone, Supplier<EpochRule> epochs) {
        return cast(type, zone, DateTimeFormat.AUTO, epochs);
    }

    /** The explicit cast from text or a JSON scalar: that of {@link #forTextCast}, with true and false as 1 and 0. */
    public static Converter forCast(ColumnType type, ZoneId zone) {
        Converter cast = forTextCast(type, zone, DateTimeFormat.AUTO);
        boolean isNumber = type instanceof ColumnType.Whole
                || type instanceof ColumnType.Decimal
                || type instanceof ColumnType.Real;
        return isNumber ? new BooleansAsNumbers(cast) : cast;
    }

    /**
     * The explicit cast from text. It rounds into whole numbers, knows nothing of a file's formats, and takes the month
     * to come first around slashes. For a JSON type it parses the text.
     *
     * @param format how dates, times and timestamps are written
     */
    public static Converter forTextCast(ColumnType type, ZoneId zone, DateTimeFormat format) {
        return cast(type, zone, format, () -> EpochRule.BY_LENGTH);
    }

    private static Converter cast(ColumnType type, ZoneId zone, DateTimeFormat format, Supplier<EpochRule> epochs) {
        ValueFormats formats = new ValueFormats(NumberStyle.PLAIN, format, format, format, BinaryFormat.HEX, zone);
        return new CastConverter(make(type, formats, () -> DayOrder.MONTH_FIRST, epochs, false, true), type, format);
    }

    private static Converter make(
            ColumnType type,
            ValueFormats formats,
            Supplier<DayOrder> dayOrder,
            Supplier<EpochRule> epochs,
            boolean truncate,
            boolean rounds) {
        if (type instanceof ColumnType.Text text) {
            return new TextConverter(text.maxCharacters(), truncate);
        }
        if (type instanceof ColumnType.Whole whole) {
            return wholeNumbers(new LongParser(formats.numbers(), whole.precision(), rounds));
        }
        if (type instanceof ColumnType.Real) {
            return doubles(new DoubleParser(formats.numbers()));
        }
        if (type instanceof ColumnType.Decimal decimal) {
            return decimals(new DecimalParser(formats.numbers(), decimal.precision(), decimal.scale(), rounds));
        }
        if (type instanceof ColumnType.Timestamp timestamp) {
            ZoneId zone = timestamp.zoned() ? formats.zone() : null;
            return timestamps(new TimestampParser(formats.timestamps(), dayOrder, epochs, timestamp.precision(), zone));
        }
        if (type instanceof ColumnType.TimestampTz timestamp) {
            return timestampsWithOffsets(
                    new TimestampParser(formats.timestamps(), dayOrder, epochs, timestamp.precision(), formats.zone()));
        }
        if (type instanceof ColumnType.Date) {
            return dates(new DateParser(formats.dates(), dayOrder, epochs));
        }
        if (type instanceof ColumnType.Time time) {
            return times(new TimeParser(formats.times(), time.precision()));
        }
        if (type instanceof ColumnType.Binary binary) {
            return byteStrings(
                    (bytes, from, to) -> withinLength(formats.binary().decode(bytes, from, to), binary));
        }
        if (type instanceof ColumnType.Json json) {
            JsonText.Kind kind = json.kind() == ColumnType.Json.Kind.VARIANT
                    ? JsonText.Kind.ANY
                    : JsonText.Kind.valueOf(json.kind().name());
            return json(kind);
        }
        return booleans();
    }

    private static Converter wholeNumbers(LongParser parser) {
        return (values, first, end, target) -> {
            FixedColumn column = withRoom(target, end - first);
            for (int row = first; row < end; row++) {
                column.appendReserved(parser.parse(values.bytes(), values.start(row), values.end(row)));
            }
        };
    }

    private static Converter doubles(DoubleParser parser) {
        return (values, first, end, target) -> {
            FixedColumn column = withRoom(target, end - first);
            for (int row = first; row < end; row++) {
                column.appendReserved(
                        Double.doubleToRawLongBits(parser.parse(values.bytes(), values.start(row), values.end(row))));
            }
        };
    }

    private static Converter decimals(DecimalParser parser) {
        byte[] value = new byte[2 * Long.BYTES];
        return (values, first, end, target) -> {
            for (int row = first; row < end; row++) {
                parser.parse(values.bytes(), values.start(row), values.end(row), value, 0);
                ((FixedColumn) target).appendUnscaled(Bytes.getLong(value, 0), Bytes.getLong(value, Long.BYTES));
            }
        };
    }

    private static Converter timestamps(TimestampParser parser) {
        return (values, first, end, target) -> {
            FixedColumn column = withRoom(target, end - first);
            for (int row = first; row < end; row++) {
                column.appendReserved(parser.parse(values.bytes(), values.start(row), values.end(row)));
            }
        };
    }

    private static Converter timestampsWithOffsets(TimestampParser parser) {
        return (values, first, end, target) -> {
            FixedColumn column = withRoom(target, end - first);
            for (int row = first; row < end; row++) {
                long instant = parser.parse(values.bytes(), values.start(row), values.end(row));
                column.appendTimestampTz(instant, parser.latestOffsetSeconds());
            }
        };
    }

    private static Converter dates(DateParser parser) {
        return (values, first, end, target) -> {
            for (int row = first; row < end; row++) {
                ((FixedColumn) target).appendInt(parser.parse(values.bytes(), values.start(row), values.end(row)));
            }
        };
    }

    private static Converter times(TimeParser parser) {
        return (values, first, end, target) -> {
            FixedColumn column = withRoom(target, end - first);
            for (int row = first; row < end; row++) {
                column.appendReserved(parser.parse(values.bytes(), values.start(row), values.end(row)));
            }
        };
    }

    private static FixedColumn withRoom(Column target, int rows) {
        FixedColumn column = (FixedColumn) target;
        column.reserve(rows);
        return column;
    }

    private static Converter booleans() {
        return (values, first, end, target) -> {
            for (int row = first; row < end; row++) {
                ((BooleanColumn) target)
                        .append(BooleanParser.parse(values.bytes(), values.start(row), values.end(row)));
            }
        };
    }

    private static Converter json(JsonText.Kind kind) {
        Converter parser = byteStrings((bytes, from, to) -> JsonText.normalize(bytes, from, to, kind));
        return (values, first, end, target) -> {
            if (!values.isCheckedJson()) {
                parser.appendRun(values, first, end, target);
                return;
            }
            for (int row = first; row < end; row++) {
                JsonText.checkKind(values.bytes(), values.start(row), values.end(row), kind);
                ((TextColumn) target).append(values.bytes(), values.start(row), values.end(row));
            }
        };
    }

    private interface Decoder {
        byte[] decode(byte[] bytes, int from, int to);
    }

    private static Converter byteStrings(Decoder decoder) {
        return (values, first, end, target) -> {
            for (int row = first; row < end; row++) {
                byte[] decoded = decoder.decode(values.bytes(), values.start(row), values.end(row));
                ((TextColumn) target).append(decoded, 0, decoded.length);
            }
        };
    }

    private static byte[] withinLength(byte[] value, ColumnType.Binary type) {
        if (value.length > type.maxBytes()) {
            throw new BadValueException(
                    "100078",
                    "22000",
                    "Binary value of " + value.length + " bytes is too long for " + type
                            + ". Declare a longer column.");
        }
        return value;
    }
}
