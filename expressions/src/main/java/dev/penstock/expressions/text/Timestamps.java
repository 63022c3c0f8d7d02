package dev.penstock.expressions.text;

import java.time.ZoneId;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Text to a timestamp. */
public final class Timestamps {
    private final DateTimeScanner scanner;
    private final TimePrecision precision;
    private final @Nullable ZoneClock clock;

    /**
     * Makes a parser for one column.
     *
     * @param order asked, under AUTO, for each value whose day and month stand around slashes and differ
     * @param zone where text with no offset is, and then results are in UTC; or null to keep the wall clock and drop
     *     any offset
     */
    public Timestamps(DateTimeFormat format, Supplier<DayOrder> order, int precision, @Nullable ZoneId zone) {
        this(format, order, () -> EpochRule.BY_LENGTH, precision, zone);
    }

    /** {@code epochs} is asked for each value that is a bare number. */
    public Timestamps(
            DateTimeFormat format,
            Supplier<DayOrder> order,
            Supplier<EpochRule> epochs,
            int precision,
            @Nullable ZoneId zone) {
        this.scanner = new DateTimeScanner(DateTimeType.TIMESTAMP, format, order, epochs);
        this.precision = new TimePrecision(precision);
        this.clock = zone == null ? null : new ZoneClock(zone);
    }

    /** Microseconds since the epoch for a precision up to 6, and nanoseconds above. Finer digits are cut. */
    public long parse(byte[] bytes, int from, int to) {
        Moment moment = scanner.scanTimestamp(bytes, from, to);
        long seconds = moment.wallSeconds();
        if (clock != null) {
            seconds -= moment.offsetSeconds == Moment.NO_OFFSET ? clock.offsetSeconds(seconds) : moment.offsetSeconds;
        }
        long units = precision.units(seconds, moment.nanosecond);
        // Nanoseconds that have overflowed no longer lead back to their seconds.
        if (precision.isNanoseconds() && Math.floorDiv(units, TimePrecision.NANOSECONDS_PER_SECOND) != seconds) {
            throw outOfRange(bytes, from, to);
        }
        return units;
    }

    private static BadValue outOfRange(byte[] bytes, int from, int to) {
        return DateTimeType.TIMESTAMP.outOfRange(
                bytes,
                from,
                to,
                "Nanoseconds reach only from 1677-09-21 to 2262-04-11;"
                        + " declare the column with a precision of 6 or less.");
    }
}
