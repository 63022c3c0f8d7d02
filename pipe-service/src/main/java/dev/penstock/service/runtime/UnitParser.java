package dev.penstock.service.runtime;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses durations such as {@code 15m} and sizes such as {@code 2g}. Bad text throws an {@link
 * IllegalArgumentException}.
 */
public final class UnitParser {
    private static final Pattern DURATION = Pattern.compile("(?i)([1-9][0-9]{0,5}) ?(ms|s|m|h|d)");
    private static final Pattern SIZE = Pattern.compile("(?i)([0-9]{1,6}(?:\\.[0-9]{1,3})?) ?([kmg])(?:i?b|i)?");
    private static final String SIZE_PREFIXES = "kmg";

    private UnitParser() {}

    public static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("It takes a duration such as 30s, 15m or 2h.");
        }
        ChronoUnit unit = switch (parts.group(2).toLowerCase(Locale.ROOT)) {
            case "ms" -> ChronoUnit.MILLIS;
            case "s" -> ChronoUnit.SECONDS;
            case "m" -> ChronoUnit.MINUTES;
            case "h" -> ChronoUnit.HOURS;
            default -> ChronoUnit.DAYS;
        };
        return Duration.of(Long.parseLong(parts.group(1)), unit);
    }

    /** A duration, or zero for "off". */
    public static Duration durationOrOff(String text) {
        return text.equalsIgnoreCase("off") ? Duration.ZERO : duration(text);
    }

    /** A size in bytes; the prefixes are powers of 1024. */
    public static long size(String text) {
        Matcher parts = SIZE.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("It takes a size such as 512m or 2g.");
        }
        int power = SIZE_PREFIXES.indexOf(parts.group(2).toLowerCase(Locale.ROOT)) + 1;
        return (long) Math.scalb(Double.parseDouble(parts.group(1)), 10 * power);
    }
}
