package dev.penstock.expressions.convert;

import dev.penstock.expressions.names.Options;
import dev.penstock.expressions.text.BinaryFormat;
import dev.penstock.expressions.text.DateTimeFormat;
import dev.penstock.expressions.text.NumberStyle;
import java.time.ZoneId;

/** How a file writes numbers, dates and binary values. Every file format has these options. */
public record ValueFormats(
        NumberStyle numbers,
        DateTimeFormat dates,
        DateTimeFormat times,
        DateTimeFormat timestamps,
        BinaryFormat binary,
        ZoneId zone) {
    /** The formats of a statement that states none. */
    public static ValueFormats defaults(ZoneId zone) {
        DateTimeFormat auto = DateTimeFormat.AUTO;
        return new ValueFormats(NumberStyle.PLAIN, auto, auto, auto, BinaryFormat.HEX, zone);
    }

    /** Reads the formats from a file format's options. Timestamps that have no offset are taken to be in the zone. */
    public static ValueFormats read(Options options, ZoneId zone) {
        char point =
                options.parsed("DECIMAL_SEPARATOR", ValueFormats::character).orElse('.');
        NumberStyle numbers = options.parsed("THOUSANDS_SEPARATOR", text -> new NumberStyle(point, character(text)))
                .or(() -> options.parsed("DECIMAL_SEPARATOR", text -> new NumberStyle(point, '\0')))
                .orElse(NumberStyle.PLAIN);
        return new ValueFormats(
                numbers,
                options.parsed("DATE_FORMAT", DateTimeFormat::of).orElse(DateTimeFormat.AUTO),
                options.parsed("TIME_FORMAT", ValueFormats::timeFormat).orElse(DateTimeFormat.AUTO),
                options.parsed("TIMESTAMP_FORMAT", DateTimeFormat::of).orElse(DateTimeFormat.AUTO),
                options.choice("BINARY_FORMAT", BinaryFormat.class).orElse(BinaryFormat.HEX),
                zone);
    }

    public ValueFormats withNumbers(NumberStyle other) {
        return new ValueFormats(other, dates, times, timestamps, binary, zone);
    }

    /** Whether the options state a decimal or thousands separator, so that none is inferred from the values. */
    public static boolean statesNumbers(Options options) {
        return options.find("DECIMAL_SEPARATOR").isPresent()
                || options.find("THOUSANDS_SEPARATOR").isPresent();
    }

    private static DateTimeFormat timeFormat(String pattern) {
        DateTimeFormat format = DateTimeFormat.of(pattern);
        if (format.epochUnit() != null) {
            throw new IllegalArgumentException("An epoch is a date or a timestamp, and no time of day.");
        }
        return format;
    }

    private static char character(String text) {
        if (text.length() != 1) {
            throw new IllegalArgumentException("It takes one character.");
        }
        return text.charAt(0);
    }
}
