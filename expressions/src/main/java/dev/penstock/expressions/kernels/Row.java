package dev.penstock.expressions.kernels;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.expressions.types.Typed;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Binary;
import dev.penstock.store.types.ColumnType.Bool;
import dev.penstock.store.types.ColumnType.Decimal;
import dev.penstock.store.types.ColumnType.Real;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The arguments of a call for the current row, by index. The caller must pick the accessor for each argument's type.
 */
public final class Row {
    private final List<? extends Typed> terms;
    private final TextBuffer buffer = new TextBuffer();
    final Column[] columns;
    int index;

    public Row(List<? extends Typed> terms) {
        this.terms = terms;
        this.columns = new Column[terms.size()];
    }

    public int size() {
        return columns.length;
    }

    /** An empty buffer to build a result in. */
    public TextBuffer buffer() {
        return buffer.emptied();
    }

    public boolean isNull(int argument) {
        return columns[argument].isNull(index);
    }

    /** The array that holds a text, JSON or binary value from {@link #start} to {@link #end}. It has no padding. */
    public byte[] bytes(int argument) {
        return ((TextColumn) columns[argument]).bytes();
    }

    public int start(int argument) {
        return ((TextColumn) columns[argument]).start(index);
    }

    public int end(int argument) {
        return ((TextColumn) columns[argument]).end(index);
    }

    public int length(int argument) {
        return end(argument) - start(argument);
    }

    public byte[] copyOfBytes(int argument) {
        return Arrays.copyOfRange(bytes(argument), start(argument), end(argument));
    }

    /** A copy of the value followed by padding, because the text parsers read past the end. */
    public byte[] paddedBytes(int argument) {
        return Arrays.copyOfRange(bytes(argument), start(argument), end(argument) + TextReader.PADDING);
    }

    public String text(int argument) {
        return ((TextColumn) columns[argument]).getString(index);
    }

    public boolean bool(int argument) {
        return ((BooleanColumn) columns[argument]).get(index);
    }

    /** A whole number, or the count that a date, time or timestamp is stored as. Not for a TIMESTAMP_TZ. */
    public long whole(int argument) {
        FixedColumn column = (FixedColumn) columns[argument];
        return column.width() == Integer.BYTES ? column.getInt(index) : column.getLong(index);
    }

    /** The instant of a TIMESTAMP_TZ, as the count that a TIMESTAMP_LTZ is stored as. */
    public long instant(int argument) {
        return ((FixedColumn) columns[argument]).getInstant(index);
    }

    /** The offset of a TIMESTAMP_TZ. */
    public int offsetSeconds(int argument) {
        return ((FixedColumn) columns[argument]).getOffsetSeconds(index);
    }

    public double real(int argument) {
        return ((FixedColumn) columns[argument]).getDouble(index);
    }

    /** Any finite number. For a float, see {@link FloatText#toDecimal}. */
    public BigDecimal decimal(int argument) {
        ColumnType type = terms.get(argument).type();
        if (type instanceof Decimal decimal) {
            return new BigDecimal(((FixedColumn) columns[argument]).getUnscaled(index), decimal.scale());
        }
        return type instanceof Real ? FloatText.toDecimal(real(argument)) : BigDecimal.valueOf(whole(argument));
    }

    /** A date, time or timestamp. A TIMESTAMP_TZ has its own offset, and the others are in UTC. */
    public ZonedDateTime dateTime(int argument) {
        return dateTime(argument, ZoneOffset.UTC);
    }

    /** As {@link #dateTime(int)}, but a TIMESTAMP_LTZ is in the session's zone. */
    public ZonedDateTime dateTime(int argument, ZoneId session) {
        ColumnType type = terms.get(argument).type();
        if (type instanceof ColumnType.Date) {
            return LocalDate.ofEpochDay(whole(argument)).atStartOfDay(ZoneOffset.UTC);
        }
        ChronoUnit unit = TypeRules.nanosPerUnit(type) == 1 ? ChronoUnit.NANOS : ChronoUnit.MICROS;
        if (type instanceof ColumnType.TimestampTz) {
            return Instant.EPOCH
                    .plus(instant(argument), unit)
                    .atZone(ZoneOffset.ofTotalSeconds(offsetSeconds(argument)));
        }
        return Instant.EPOCH
                .plus(whole(argument), unit)
                .atZone(TypeRules.isInSessionZone(type) ? session : ZoneOffset.UTC);
    }

    /** A value of any type, as a cast to text writes it in a session whose zone is UTC. */
    public String asText(int argument) {
        ColumnType type = terms.get(argument).type();
        if (TypeRules.isNumber(type)) {
            return type instanceof Real
                    ? FloatText.format(real(argument))
                    : decimal(argument).toPlainString();
        }
        if (TypeRules.isTemporal(type)) {
            return TemporalFormat.defaultFor(type).format(dateTime(argument));
        }
        if (type instanceof Binary) {
            return HexFormat.of().withUpperCase().formatHex(bytes(argument), start(argument), end(argument));
        }
        return type instanceof Bool ? String.valueOf(bool(argument)) : text(argument);
    }

    /** A value of any type, quoted and shortened for an error message. */
    public String quoted(int argument) {
        byte[] text = asText(argument).getBytes(UTF_8);
        return BadValueException.quote(text, 0, text.length);
    }

    /** Appends an argument's value to the result unchanged. */
    public void copy(int argument, Column result) {
        result.appendRow(columns[argument], index);
    }

    /** The error for a value that the function cannot take. The text completes the sentence "The value 'x' ...". */
    public BadValueException refuse(int argument, String causeAndFix) {
        return new BadValueException("100096", "22023", "The value " + quoted(argument) + " " + causeAndFix);
    }

    BadValueException outOfRange(ColumnType type) {
        String values = IntStream.range(0, size()).mapToObj(this::quoted).collect(Collectors.joining(" and "));
        if (TypeRules.isTemporal(type)) {
            return new BadValueException(
                    "100035",
                    "22008",
                    "The result for " + values + " is out of range for " + type
                            + ". Years end at 9999, or at 2262 with nanoseconds; for an epoch that is not in seconds, give"
                            + " TO_TIMESTAMP its scale.");
        }
        return new BadValueException(
                "100039",
                "22003",
                (size() == 1 ? "Numeric value " : "The result for ") + values + " is out of range for " + type
                        + ". Use a wider NUMBER, or FLOAT.");
    }
}
