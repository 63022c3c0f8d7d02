package dev.penstock.expressions.text;

/** What a date, time or timestamp text says. Readers fill one in place, so that a value allocates nothing. */
final class Moment {
    static final int NO_OFFSET = Integer.MIN_VALUE;
    static final int SECONDS_PER_DAY = 86_400;

    int epochDay;
    int secondOfDay;
    int nanosecond;
    int offsetSeconds;

    // The last ISO date and its two words, since rows mostly come in order of time. The words overlap, so no text has
    // these first values.
    long isoHead;
    long isoTail = -1;
    int isoDay;

    /** Seconds since the epoch on the text's own clock. */
    long wallSeconds() {
        return (long) epochDay * SECONDS_PER_DAY + secondOfDay;
    }
}
