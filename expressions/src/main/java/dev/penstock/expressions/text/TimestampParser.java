package dev.penstock.expressions.text;

import static java.util.Objects.requireNonNull;

import java.time.ZoneId;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses a timestamp into microseconds or nanoseconds since the epoch. */
public final class TimestampParser {
    private final DateTimeScanner scanner;
    private final TimePrecision precision;
    private final @Nullable ZoneOffsetCache offsets;

    /**
     * Makes a parser for one column.
     *
     * @param order consulted, under AUTO, for each {@code nn/nn/yyyy} date whose day and month differ
     * @param zone the zone of text that has no offset, in which case results are in UTC; or null to keep local time and
     *     ignore any offset
     */
    public TimestampParser(DateTimeFormat format, Supplier<DayOrder> order, int precision, @Nullable ZoneId zone) {
        this(format, order, () -> EpochRule.BY_LENGTH, precision, zone);
    }

    /** {@code epochs} is consulted for the unit of each value that is a bare number. */
    public TimestampParser(
            DateTimeFormat format,
            Supplier<DayOrder> order,
            Supplier<EpochRule> epochs,
            int precision,
            @Nullable ZoneId zone) {
        this.scanner = new DateTimeScanner(DateTimeType.TIMESTAMP, format, order, epochs);
        this.precision = new TimePrecision(precision);
        this.offsets = zone == null ? null : new ZoneOffsetCache(zone);
    }

    /** Returns microseconds since the epoch for a precision up to 6, else nanoseconds. Finer digits are truncated. */
    public long parse(byte[] bytes, int from, int to) {
        ParsedDateTime parsed = scanner.scanTimestamp(bytes, from, to);
        long seconds = parsed.wallSeconds();
        if (offsets != null) {
            seconds -= parsed.offsetSeconds == ParsedDateTime.NO_OFFSET
                    ? offsets.offsetSeconds(seconds)
                    : parsed.offsetSeconds;
        }
        long units = precision.units(seconds, parsed.nanosecond);
        // Detect overflow by converting back to seconds.
        if (precision.isNanoseconds() && Math.floorDiv(units, TimePrecision.NANOSECONDS_PER_SECOND) != seconds) {
            throw outOfRange(bytes, from, to);
        }
        return units;
    }

    /** The offset of the timestamp that was parsed last: the one in its text, or else that of the parser's zone. */
    public int latestOffsetSeconds() {
        ParsedDateTime parsed = scanner.latest();
        return parsed.offsetSeconds == ParsedDateTime.NO_OFFSET
                ? requireNonNull(offsets).offsetSeconds(parsed.wallSeconds())
                : parsed.offsetSeconds;
    }

    private static BadValueException outOfRange(byte[] bytes, int from, int to) {
        return DateTimeType.TIMESTAMP.outOfRange(
                bytes,
                from,
                to,
                "Nanoseconds reach only from 1677-09-21 to 2262-04-11;"
                        + " declare the column with a precision of 6 or less.");
    }
}
