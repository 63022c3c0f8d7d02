package dev.penstock.expressions.text;

import java.util.function.Supplier;

/** Text to days since 1970-01-01. The text of a timestamp is cut to the date that it shows. */
public final class Dates {
    private final DateTimeScanner scanner;

    /** {@code order} is asked, under AUTO, for each value whose day and month stand around slashes and differ. */
    public Dates(DateTimeFormat format, Supplier<DayOrder> order) {
        this(format, order, () -> EpochRule.BY_LENGTH);
    }

    /** {@code epochs} is asked for each value that is a bare number. */
    public Dates(DateTimeFormat format, Supplier<DayOrder> order, Supplier<EpochRule> epochs) {
        scanner = new DateTimeScanner(DateTimeType.DATE, format, order, epochs);
    }

    public int parse(byte[] bytes, int from, int to) {
        return scanner.scanTimestamp(bytes, from, to).epochDay;
    }
}
