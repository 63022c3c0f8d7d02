package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Optional;

/**
 * What the text of a date or timestamp holds, for inferring its column's type.
 *
 * @param fitsNanoseconds whether it lies in the years that a count of nanoseconds reaches
 */
public record DateTimeForm(boolean hasTime, boolean hasOffset, boolean fitsNanoseconds) {
    private static final int PADDING = 32;
    private static final long MAX_SECONDS =
            Long.MAX_VALUE / TimePrecision.NANOSECONDS_PER_SECOND - 2 * Moment.SECONDS_PER_DAY;

    /** Empty unless a load would read the text with no format stated. */
    public static Optional<DateTimeForm> of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        DateTimeScanner scanner = new DateTimeScanner(
                DateTimeType.TIMESTAMP, DateTimeFormat.AUTO, () -> DayOrder.UNKNOWN, () -> EpochRule.BY_LENGTH);
        try {
            Moment moment = scanner.scanTimestamp(Arrays.copyOf(bytes, bytes.length + PADDING), 0, bytes.length);
            boolean hasOffset = moment.offsetSeconds != Moment.NO_OFFSET;
            boolean hasTime = text.indexOf(':') >= 0 || moment.secondOfDay != 0 || moment.nanosecond != 0;
            return Optional.of(new DateTimeForm(hasTime, hasOffset, Math.abs(moment.wallSeconds()) < MAX_SECONDS));
        } catch (BadValue unreadable) {
            return Optional.empty();
        }
    }
}
