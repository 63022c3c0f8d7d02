package dev.penstock.expressions.text;

/** The unit of a time or timestamp column: microseconds up to precision 6, and nanoseconds above. */
final class TimePrecision {
    static final long NANOSECONDS_PER_SECOND = 1_000_000_000;

    private final boolean nanoseconds;

    /** The smallest step of the precision, in the column's unit. */
    private final int step;

    TimePrecision(int precision) {
        if (precision < 0 || precision > 9) {
            throw new IllegalArgumentException("A time's precision is from 0 to 9, not " + precision + ".");
        }
        nanoseconds = precision > 6;
        step = (int) Digits.powerOfTen((nanoseconds ? 9 : 6) - precision);
    }

    boolean isNanoseconds() {
        return nanoseconds;
    }

    /** Converts seconds and nanoseconds to the column's unit, truncating to its precision. */
    long units(long seconds, int nanosecond) {
        int fraction = nanoseconds ? nanosecond : nanosecond / 1000;
        int kept = step == 1 ? fraction : fraction - fraction % step;
        return seconds * (nanoseconds ? NANOSECONDS_PER_SECOND : 1_000_000) + kept;
    }
}
