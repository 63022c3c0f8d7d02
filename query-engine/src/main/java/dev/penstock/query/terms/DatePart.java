package dev.penstock.query.terms;

import dev.penstock.sql.tree.SqlException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The units of DATEADD, DATEDIFF, DATE_TRUNC and INTERVAL, with Snowflake's spellings. */
public enum DatePart {
    YEAR(12, 0, "Y YY YYY YYYY YR YRS"),
    QUARTER(3, 0, "Q QTR QTRS"),
    MONTH(1, 0, "MM MON MONS"),
    WEEK(0, Duration.ofDays(7).toNanos(), "W WK WEEKOFYEAR WOY WY"),
    DAY(0, Duration.ofDays(1).toNanos(), "D DD DAYOFMONTH"),
    HOUR(0, Duration.ofHours(1).toNanos(), "H HH HR HRS"),
    MINUTE(0, Duration.ofMinutes(1).toNanos(), "M MI MIN MINS"),
    SECOND(0, 1_000_000_000, "S SEC SECS"),
    MILLISECOND(0, 1_000_000, "MS MSEC"),
    MICROSECOND(0, 1_000, "US USEC"),
    NANOSECOND(0, 1, "NS NSEC NANOSEC NSECOND NSECONDS NANOSECS");

    /** A part is a number of months or a number of nanoseconds, and the other is 0. */
    final int months;

    final long nanoseconds;
    private final String abbreviations;

    DatePart(int months, long nanoseconds, String abbreviations) {
        this.months = months;
        this.nanoseconds = nanoseconds;
        this.abbreviations = abbreviations;
    }

    public static DatePart named(String spelling) {
        String word = spelling.toUpperCase(Locale.ROOT);
        for (DatePart part : values()) {
            if (word.equals(part.name())
                    || word.equals(part.name() + "S")
                    || List.of(part.abbreviations.split(" ", -1)).contains(word)) {
                return part;
            }
        }
        throw SqlException.invalid("'" + spelling + "' is not a date or time part. Use one of "
                + Term.join(", ", List.of(values())) + ".");
    }

    /** Whether the part follows the calendar, so that its length changes with the clocks. */
    public boolean isCalendar() {
        return compareTo(DAY) <= 0;
    }
}
