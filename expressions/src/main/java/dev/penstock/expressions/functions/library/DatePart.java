package dev.penstock.expressions.functions.library;

import static dev.penstock.expressions.functions.terms.TypeRules.INT;

import dev.penstock.expressions.functions.terms.Casts;
import dev.penstock.expressions.functions.terms.Coercions;
import dev.penstock.expressions.functions.terms.Rowwise;
import dev.penstock.expressions.functions.terms.Term;
import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Time;
import dev.penstock.store.types.ColumnType.Timestamp;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The units of DATEADD, DATEDIFF, DATE_TRUNC and INTERVAL, with Snowflake's spellings. Weeks start on Monday. */
enum DatePart {
    YEAR(ChronoUnit.YEARS, "Y YY YYY YYYY YR YRS"),
    QUARTER(IsoFields.QUARTER_YEARS, "Q QTR QTRS"),
    MONTH(ChronoUnit.MONTHS, "MM MON MONS"),
    WEEK(ChronoUnit.WEEKS, "W WK WEEKOFYEAR WOY WY"),
    DAY(ChronoUnit.DAYS, "D DD DAYOFMONTH"),
    HOUR(ChronoUnit.HOURS, "H HH HR HRS"),
    MINUTE(ChronoUnit.MINUTES, "M MI MIN MINS"),
    SECOND(ChronoUnit.SECONDS, "S SEC SECS"),
    MILLISECOND(ChronoUnit.MILLIS, "MS MSEC"),
    MICROSECOND(ChronoUnit.MICROS, "US USEC"),
    NANOSECOND(ChronoUnit.NANOS, "NS NSEC NANOSEC NSECOND NSECONDS NANOSECS");

    @SuppressWarnings("ImmutableEnumChecker") // Each unit is an enum constant of the JDK's.
    private final TemporalUnit unit;

    private final String abbreviations;

    DatePart(TemporalUnit unit, String abbreviations) {
        this.unit = unit;
        this.abbreviations = abbreviations;
    }

    static DatePart named(String spelling) {
        String word = spelling.toUpperCase(Locale.ROOT);
        for (DatePart part : values()) {
            if (word.equals(part.name())
                    || word.equals(part.name() + "S")
                    || List.of(part.abbreviations.split(" ", -1)).contains(word)) {
                return part;
            }
        }
        throw SqlException.invalid("'" + spelling + "' is not a date or time part. Use one of "
                + Stream.of(values()).map(DatePart::name).collect(Collectors.joining(", ")) + ".");
    }

    Term add(Term amount, Term moment) {
        Term start = fit(moment);
        return Rowwise.map(
                        start.type(),
                        List.of(Coercions.whole(amount), start),
                        row -> row.moment(1).plus(row.whole(0), unit))
                .withZone(start.shownIn());
    }

    /** Counts the boundaries of this part that lie between two moments. */
    Term between(Term from, Term to) {
        return Rowwise.map(
                INT,
                Coercions.unify(List.of(fit(from), fit(to))),
                row -> unit.isDateBased()
                        ? unit.between(firstDay(row.moment(0)), firstDay(row.moment(1)))
                        : Math.subtractExact(sinceEpoch(row.moment(1)), sinceEpoch(row.moment(0))));
    }

    Term truncate(Term moment) {
        return Rowwise.map(moment.type(), List.of(fit(moment)), row -> {
                    ZonedDateTime value = row.moment(0);
                    return unit.isDateBased() ? firstDay(value).atStartOfDay(value.getZone()) : value.truncatedTo(unit);
                })
                .withZone(moment.shownIn());
    }

    /** The whole parts since 1970, for a part that is shorter than a day. */
    long sinceEpoch(ZonedDateTime moment) {
        return unit.between(Instant.EPOCH, moment.toInstant().truncatedTo(unit));
    }

    /** The moment in a type that is fine enough to count this part. */
    Term fit(Term moment) {
        ColumnType type = moment.type();
        if (unit.isDateBased()) {
            if (type instanceof Time) {
                throw SqlException.invalid("A TIME has no " + this + ". Use a date or a timestamp.");
            }
            return moment;
        }
        int precision = Math.max(TypeRules.precision(type), this == NANOSECOND ? 9 : ColumnType.MICROSECONDS);
        return Casts.cast(
                moment, type instanceof Time ? new Time(precision) : new Timestamp(precision, TypeRules.isZoned(type)));
    }

    private LocalDate firstDay(ZonedDateTime moment) {
        LocalDate day = moment.toLocalDate();
        return switch (this) {
            case YEAR -> day.withDayOfYear(1);
            case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case MONTH -> day.withDayOfMonth(1);
            case WEEK -> day.with(DayOfWeek.MONDAY);
            default -> day;
        };
    }
}
