package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.DATE;
import static dev.penstock.expressions.types.TypeRules.INT;

import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Time;
import dev.penstock.store.types.ColumnType.TimestampTz;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Adds, subtracts and truncates dates, times and timestamps by a {@link DatePart}. Weeks start on Monday. A {@code zone}
 * is the session's, in which a TIMESTAMP_LTZ is read.
 */
final class DateArithmetic {
    private static final String EPOCH = "DATE '1970-01-01'";

    /** The days from the Monday before 1 January 1970 to that day. */
    private static final int EPOCH_WEEKDAY = 3;

    /** DuckDB adds up to 100 years to a value in this range of days, 1800 to 2150. No type can overflow by that. */
    private static final long FIRST_NATIVE_DAY = -62_091;

    private static final long LAST_NATIVE_DAY = 65_744;
    private static final int NATIVE_YEARS = 100;

    private DateArithmetic() {}

    static Term add(DatePart part, Term amount, Term temporal, ZoneId zone) {
        if (temporal.type() instanceof TimestampTz) {
            return TimestampOffsets.mapWallClock(temporal, wall -> add(part, amount, wall, zone));
        }
        Term start = fineEnoughFor(part, temporal);
        List<Term> arguments = List.of(Coercions.whole(amount), start);
        return Calls.map(start.type(), arguments, row -> plus(row.dateTime(1, zone), row.whole(0), part))
                .withSql(addSql(part, arguments, zone));
    }

    /** Counts the boundaries of the part that lie between two values. */
    static Term difference(DatePart part, Term from, Term to, ZoneId zone) {
        List<Term> ends = Coercions.unify(List.of(fineEnoughFor(part, from), fineEnoughFor(part, to)), zone);
        return Arithmetic.subtractNumbers(ordinal(part, ends.get(1), zone), ordinal(part, ends.get(0), zone));
    }

    static Term truncate(DatePart part, Term temporal, ZoneId zone) {
        ColumnType type = temporal.type();
        if (type instanceof TimestampTz) {
            return TimestampOffsets.mapWallClock(temporal, wall -> truncate(part, wall, zone));
        }
        if (part.isCalendar()) {
            Term firstDay = ofDate(
                    DATE,
                    toDate(part, temporal, zone),
                    date -> firstDay(part, date).toEpochDay(),
                    daysSql("date_trunc('" + part + "', " + dateSql("{0}") + ")"));
            return TemporalCasts.convert(firstDay, type, zone);
        }
        long units = part.unitsIn(type);
        if (units <= 1) {
            return temporal;
        }
        return temporal.sharedBy(value -> Calls.ofLong(
                        type,
                        List.of(value, TemporalCasts.wallClock(value, zone)),
                        row -> Math.subtractExact(row.whole(0), Math.floorMod(row.whole(1), units)))
                .withSql("{0} - " + Templates.floorMod("{1}", units)));
    }

    /** The number of whole parts since 1970, for a part of fixed length. */
    static Term sinceEpoch(DatePart part, Term temporal) {
        long unit = TypeRules.nanosPerUnit(temporal.type());
        return Calls.ofLong(
                        INT,
                        List.of(TimestampOffsets.withoutOffset(temporal)),
                        row -> TemporalCasts.rescale(row.whole(0), unit, part.nanos))
                .withSql(TemporalCasts.rescaleSql("{0}", unit, part.nanos));
    }

    /** The number of whole parts since the start of the enclosing part, such as the minute of the hour. */
    static Term clockField(DatePart part, DatePart enclosing, Term temporal, ZoneId zone) {
        Term wall = fineEnoughFor(DatePart.SECOND, TemporalCasts.wallClock(temporal, zone));
        long unit = TypeRules.nanosPerUnit(wall.type());
        long period = enclosing.unitsIn(wall.type());
        return Calls.ofLong(
                        INT,
                        List.of(wall),
                        row -> TemporalCasts.rescale(Math.floorMod(row.whole(0), period), unit, part.nanos))
                .withSql(Templates.floorMod("{0}", period) + " * " + unit + " // " + part.nanos)
                .neverFailing();
    }

    /** A function of a DATE whose result is a whole number or another DATE. */
    static Term ofDate(ColumnType type, Term date, ToLongFunction<LocalDate> function, String sql) {
        return Calls.ofLong(type, List.of(date), row -> function.applyAsLong(LocalDate.ofEpochDay(row.whole(0))))
                .withSql(sql)
                .neverFailing();
    }

    /** The date of a value. The part is the one to name in the error for a TIME. */
    static Term toDate(DatePart part, Term temporal, ZoneId zone) {
        return Casts.cast(fineEnoughFor(part, temporal), DATE, zone);
    }

    /** SQL for DuckDB's DATE, given a count of days. */
    static String dateSql(String days) {
        return "(" + EPOCH + " + " + days + "::INTEGER)";
    }

    /** SQL for a count of days, given a DATE or TIMESTAMP of DuckDB's. */
    static String daysSql(String date) {
        return "((" + date + ")::DATE - " + EPOCH + ")";
    }

    /** The value in a type that can count the part. */
    static Term fineEnoughFor(DatePart part, Term temporal) {
        ColumnType type = temporal.type();
        if (part.isCalendar()) {
            if (type instanceof Time) {
                throw SqlException.invalid("A TIME has no " + part + ". Use a date or a timestamp.");
            }
            return temporal;
        }
        int precision = Math.max(TypeRules.precision(type), part == DatePart.NANOSECOND ? 9 : ColumnType.MICROSECONDS);
        return TemporalCasts.convert(temporal, TypeRules.withPrecision(type, precision), ZoneOffset.UTC);
    }

    static LocalDate firstDay(DatePart part, LocalDate day) {
        return switch (part) {
            case YEAR -> day.withDayOfYear(1);
            case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case MONTH -> day.withDayOfMonth(1);
            case WEEK -> day.with(DayOfWeek.MONDAY);
            default -> day;
        };
    }

    static ZonedDateTime plus(ZonedDateTime start, long amount, DatePart part) {
        if (part.months > 0) {
            return start.plusMonths(Math.multiplyExact(amount, part.months));
        }
        return part.isCalendar()
                ? start.plusDays(Math.multiplyExact(amount, part.unitsIn(DATE)))
                : start.plus(Duration.ofNanos(part.nanos).multipliedBy(amount));
    }

    private static @Nullable String addSql(DatePart part, List<Term> arguments, ZoneId zone) {
        ColumnType type = arguments.get(1).type();
        OptionalLong offset = TemporalCasts.fixedOffset(type, zone);
        if (part.isCalendar() && offset.isEmpty()) {
            return null;
        }
        long perDay = DatePart.DAY.unitsIn(type);
        String sum = "({1} + {0} * " + part.unitsIn(type) + ")";
        if (part.months > 0) {
            String wall = "({1} + " + offset.getAsLong() + ")";
            String day = dateSql(perDay == 1 ? "{1}" : Templates.floorDiv(wall, perDay));
            String shifted = daysSql(day + " + to_months(({0} * " + part.months + ")::INTEGER)");
            sum = perDay == 1
                    ? shifted
                    : shifted + " * " + perDay + " + " + Templates.floorMod(wall, perDay) + " - (" + offset.getAsLong()
                            + ")";
        }
        long maxAmount = part.months > 0
                ? NATIVE_YEARS * 12L / part.months
                : Duration.ofDays(NATIVE_YEARS * 365L).toNanos() / part.nanos;
        return Templates.unless(
                type instanceof Time ? Templates.floorMod(sum, perDay) : sum,
                Templates.outside(arguments, 0, -maxAmount, maxAmount),
                type instanceof Time
                        ? null
                        : Templates.outside(arguments, 1, FIRST_NATIVE_DAY * perDay, LAST_NATIVE_DAY * perDay));
    }

    /** Numbers the parts consecutively, so that a difference counts their boundaries. */
    static Term ordinal(DatePart part, Term temporal, ZoneId zone) {
        if (!part.isCalendar()) {
            return sinceEpoch(part, temporal);
        }
        Term date = toDate(part, temporal, zone);
        if (part.months > 0) {
            String day = dateSql("{0}");
            return ofDate(
                    INT,
                    date,
                    value -> Math.floorDiv(value.getLong(ChronoField.PROLEPTIC_MONTH), part.months),
                    Templates.floorDiv("(year(" + day + ") * 12 + month(" + day + ") - 1)", part.months));
        }
        return part == DatePart.DAY
                ? ofDate(INT, date, LocalDate::toEpochDay, "{0}")
                : ofDate(
                        INT,
                        date,
                        value -> Math.floorDiv(value.toEpochDay() + EPOCH_WEEKDAY, 7),
                        Templates.floorDiv("({0} + " + EPOCH_WEEKDAY + ")", 7));
    }
}
