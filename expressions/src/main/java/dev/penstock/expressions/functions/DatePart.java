package dev.penstock.expressions.functions;

import dev.penstock.expressions.types.TypeRules;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The units of DATEADD, DATEDIFF, DATE_TRUNC and INTERVAL, with Snowflake's abbreviations. */
enum DatePart {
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

    /** The part's length in months, or 0 if it is shorter than a month. */
    final int months;

    /** The part's length in nanoseconds, or 0 if it is made of months. */
    final long nanos;

    private final String abbreviations;

    DatePart(int months, long nanos, String abbreviations) {
        this.months = months;
        this.nanos = nanos;
        this.abbreviations = abbreviations;
    }

    static DatePart named(String name) {
        String word = name.toUpperCase(Locale.ROOT);
        for (DatePart part : values()) {
            if (word.equals(part.name())
                    || word.equals(part.name() + "S")
                    || List.of(part.abbreviations.split(" ", -1)).contains(word)) {
                return part;
            }
        }
        throw SqlException.invalid("'" + name + "' is not a date or time part. Use one of "
                + Stream.of(values()).map(DatePart::name).collect(Collectors.joining(", ")) + ".");
    }

    /** Whether the part is a day or longer, so that it follows the calendar across a change of the clocks. */
    boolean isCalendar() {
        return compareTo(DAY) <= 0;
    }

    /** How many of the units that a type counts make up this part. */
    long unitsIn(ColumnType type) {
        return nanos / TypeRules.nanosPerUnit(type);
    }
}
