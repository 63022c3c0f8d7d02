package dev.penstock.expressions.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Optional;

/**
 * Which parts a date or timestamp text has, for inferring its column's type.
 *
 * @param fitsNanoseconds whether it is in the range of 64-bit nanoseconds since 1970
 */
public record DateTimeShape(boolean hasTime, boolean hasOffset, boolean fitsNanoseconds) {
    private static final int PADDING = 32;
    private static final long MAX_SECONDS =
            Long.MAX_VALUE / TimePrecision.NANOSECONDS_PER_SECOND - 2 * ParsedDateTime.SECONDS_PER_DAY;

    /** The shape of the text, or empty if the format AUTO cannot parse it. */
    public static Optional<DateTimeShape> of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        DateTimeScanner scanner = new DateTimeScanner(
                DateTimeType.TIMESTAMP, DateTimeFormat.AUTO, () -> DayOrder.UNKNOWN, () -> EpochRule.BY_LENGTH);
        try {
            ParsedDateTime parsed =
                    scanner.scanTimestamp(Arrays.copyOf(bytes, bytes.length + PADDING), 0, bytes.length);
            boolean hasOffset = parsed.offsetSeconds != ParsedDateTime.NO_OFFSET;
            boolean hasTime = text.indexOf(':') >= 0 || parsed.secondOfDay != 0 || parsed.nanosecond != 0;
            return Optional.of(new DateTimeShape(hasTime, hasOffset, Math.abs(parsed.wallSeconds()) < MAX_SECONDS));
        } catch (BadValueException unreadable) {
            return Optional.empty();
        }
    }
}
