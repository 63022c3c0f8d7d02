package dev.penstock.copy.text;

/** What a date, time or timestamp text says. Readers fill one in place, so that a value allocates nothing. */
final class Moment {
    static final int NO_OFFSET = Integer.MIN_VALUE;
    static final int SECONDS_PER_DAY = 86_400;

    int epochDay;
    int secondOfDay;
    int nanosecond;
    int offsetSeconds;

    /** Seconds since the epoch on the text's own clock. */
    long wallSeconds() {
        return (long) epochDay * SECONDS_PER_DAY + secondOfDay;
    }
}
