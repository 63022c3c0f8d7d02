package dev.penstock.expressions.text;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.stream.IntStream;

/** Converts a year, month and day to days since 1970-01-01, using a table of months for the years 1800 to 2199. */
final class EpochDays {
    static final int NO_SUCH_DAY = Integer.MIN_VALUE;

    private static final int FIRST_YEAR = 1800;
    private static final int MONTHS = 400 * 12;
    private static final int[] FIRST_DAYS = IntStream.rangeClosed(0, MONTHS)
            .map(index -> (int) LocalDate.of(FIRST_YEAR, 1, 1).plusMonths(index).toEpochDay())
            .toArray();

    private EpochDays() {}

    static int epochDay(int year, int month, int day) {
        if (month < 1 || month > 12 || day < 1) {
            return NO_SUCH_DAY;
        }
        int index = (year - FIRST_YEAR) * 12 + month - 1;
        if (index < 0 || index >= MONTHS) {
            return distantEpochDay(year, month, day);
        }
        int epochDay = FIRST_DAYS[index] + day - 1;
        return epochDay < FIRST_DAYS[index + 1] ? epochDay : NO_SUCH_DAY;
    }

    private static int distantEpochDay(int year, int month, int day) {
        return year < 1 || day > Month.of(month).length(Year.isLeap(year))
                ? NO_SUCH_DAY
                : (int) LocalDate.of(year, month, day).toEpochDay();
    }
}
