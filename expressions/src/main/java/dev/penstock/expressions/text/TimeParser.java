package dev.penstock.expressions.text;

/** Parses a time of day. An offset in the text is ignored. */
public final class TimeParser {
    private final DateTimeScanner scanner;
    private final TimePrecision precision;

    public TimeParser(DateTimeFormat format, int precision) {
        this.scanner =
                new DateTimeScanner(DateTimeType.TIME, format, () -> DayOrder.UNKNOWN, () -> EpochRule.BY_LENGTH);
        this.precision = new TimePrecision(precision);
    }

    /** Returns microseconds since midnight for a precision up to 6, else nanoseconds. Finer digits are truncated. */
    public long parse(byte[] bytes, int from, int to) {
        ParsedDateTime parsed = scanner.scanTime(bytes, from, to);
        return precision.units(parsed.secondOfDay, parsed.nanosecond);
    }
}
