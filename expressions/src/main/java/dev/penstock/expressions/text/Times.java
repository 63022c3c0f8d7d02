package dev.penstock.expressions.text;

/** Text to a time of day. An offset in the text is dropped. */
public final class Times {
    private final DateTimeScanner scanner;
    private final TimePrecision precision;

    public Times(DateTimeFormat format, int precision) {
        this.scanner =
                new DateTimeScanner(DateTimeType.TIME, format, () -> DayOrder.UNKNOWN, () -> EpochRule.BY_LENGTH);
        this.precision = new TimePrecision(precision);
    }

    /** Microseconds since midnight for a precision up to 6, and nanoseconds above. Finer digits are cut. */
    public long parse(byte[] bytes, int from, int to) {
        Moment moment = scanner.scanTime(bytes, from, to);
        return precision.units(moment.secondOfDay, moment.nanosecond);
    }
}
