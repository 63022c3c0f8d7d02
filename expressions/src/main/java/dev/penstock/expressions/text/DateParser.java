package dev.penstock.expressions.text;

import java.util.function.Supplier;

/** Parses a date into days since 1970-01-01. A timestamp is truncated to the date as written. */
public final class DateParser {
    private final DateTimeScanner scanner;

    /** Under AUTO, {@code order} is consulted for each {@code nn/nn/yyyy} date whose day and month differ. */
    public DateParser(DateTimeFormat format, Supplier<DayOrder> order) {
        this(format, order, () -> EpochRule.BY_LENGTH);
    }

    /** {@code epochs} is consulted for the unit of each value that is a bare number. */
    public DateParser(DateTimeFormat format, Supplier<DayOrder> order, Supplier<EpochRule> epochs) {
        scanner = new DateTimeScanner(DateTimeType.DATE, format, order, epochs);
    }

    public int parse(byte[] bytes, int from, int to) {
        return scanner.scanTimestamp(bytes, from, to).epochDay;
    }
}
