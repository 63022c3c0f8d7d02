package dev.penstock.expressions.text;

import java.time.LocalDate;

/** The unit of an epoch: a number that counts from 1970-01-01. */
public enum EpochUnit {
    SECONDS(1),
    MILLISECONDS(1_000),
    MICROSECONDS(1_000_000),
    NANOSECONDS(1_000_000_000);

    private static final long FIRST_SECOND = startOfYear(1);
    private static final long END_SECOND = startOfYear(10_000);

    final long perSecond;

    EpochUnit(long perSecond) {
        this.perSecond = perSecond;
    }

    /** The DATE_FORMAT or TIMESTAMP_FORMAT that selects this unit. */
    String formatName() {
        return "EPOCH_" + name();
    }

    long toSeconds(long epoch) {
        return Math.floorDiv(epoch, perSecond);
    }

    /** Whether the number falls in the years 1 to 9999. */
    boolean holds(long epoch) {
        return toSeconds(epoch) >= FIRST_SECOND && toSeconds(epoch) < END_SECOND;
    }

    static long startOfYear(int year) {
        return LocalDate.of(year, 1, 1).toEpochDay() * ParsedDateTime.SECONDS_PER_DAY;
    }
}
