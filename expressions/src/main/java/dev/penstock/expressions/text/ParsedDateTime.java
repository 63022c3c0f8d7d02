package dev.penstock.expressions.text;

/** The result of parsing a date, time or timestamp. One instance is reused, so that parsing allocates nothing. */
final class ParsedDateTime {
    static final int NO_OFFSET = Integer.MIN_VALUE;
    static final int SECONDS_PER_DAY = 86_400;

    int epochDay;
    int secondOfDay;
    int nanosecond;
    int offsetSeconds;

    // Caches the last ISO date and its two words of text, since neighbouring rows often share a date. The words
    // overlap, so no text can match the initial values.
    long isoHead;
    long isoTail = -1;
    int isoDay;

    /** Seconds since the epoch in local time, ignoring the offset. */
    long wallSeconds() {
        return (long) epochDay * SECONDS_PER_DAY + secondOfDay;
    }
}
