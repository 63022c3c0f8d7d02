package dev.penstock.service.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.DateTimeFormat;
import dev.penstock.expressions.text.DayOrder;
import dev.penstock.expressions.text.TimestampParser;
import dev.penstock.store.types.ColumnType;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;

/** Parses a timestamp that a statement or request gives as a string, by the same rules as a timestamp in a file. */
public final class TimestampLiterals {
    private TimestampLiterals() {}

    public static Instant parse(String text, ZoneId zone) {
        byte[] bytes = text.getBytes(UTF_8);
        TimestampParser parser =
                new TimestampParser(DateTimeFormat.AUTO, () -> DayOrder.MONTH_FIRST, ColumnType.MICROSECONDS, zone);
        try {
            return Instant.ofEpochMilli(
                    parser.parse(Arrays.copyOf(bytes, bytes.length + SliceBuffer.PADDING), 0, bytes.length) / 1000);
        } catch (BadValueException e) {
            throw new IllegalArgumentException("It takes a timestamp such as '2026-03-01T08:00:00Z'.", e);
        }
    }
}
