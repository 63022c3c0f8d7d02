package dev.penstock.query.terms;

import static dev.penstock.expressions.functions.terms.TypeRules.isZoned;
import static dev.penstock.expressions.functions.terms.TypeRules.precision;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.query.kernels.ZoneKernel;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Time;
import dev.penstock.store.types.ColumnType.Timestamp;
import dev.penstock.store.types.ColumnType.Whole;
import java.math.BigInteger;
import java.util.List;

/** Arithmetic on dates, times and timestamps, which DuckDB sees as counts of days, microseconds or nanoseconds. */
public final class Moments {
    private static final int NANOSECOND_DIGITS = 9;
    private static final String EPOCH = "DATE '1970-01-01'";
    /** The epoch was a Thursday, and weeks start on Monday. */
    private static final int EPOCH_WEEKDAY = 3;

    private Moments() {}

    /** The nanoseconds in what a type counts. */
    public static long unit(ColumnType type) {
        if (type.equals(TypeRules.DATE)) {
            return DatePart.DAY.nanoseconds;
        }
        return precision(type) > ColumnType.MICROSECONDS ? 1 : DatePart.MICROSECOND.nanoseconds;
    }

    /** How many of a type's units a part of fixed length has. */
    public static long unitsIn(DatePart part, ColumnType type) {
        return part.nanoseconds / unit(type);
    }

    public static Term add(DatePart part, Term amount, Term moment) {
        Term count = Coercions.whole(amount);
        Term start = fitFor(part, moment);
        ColumnType type = start.type();
        if (!part.isCalendar()) {
            Term sum = Term.of(type, "%s + %s * %d", start, count, unitsIn(part, type));
            return type instanceof Time ? floorMod(sum, unitsIn(DatePart.DAY, type)) : sum;
        }
        Term wall = wallClock(start);
        if (part.months == 0) {
            return fromWallClock(Term.of(type, "%s + %s * %d", wall, count, unitsIn(part, type)), type);
        }
        Term day = daysOf(
                Term.of(TypeRules.DATE, "%s + to_months((%s * %d)::INTEGER)", calendarDate(wall), count, part.months));
        long perDay = unitsIn(DatePart.DAY, type);
        return perDay == 1
                ? day
                : fromWallClock(Term.of(type, "%s * %d + %s", day, perDay, floorMod(wall, perDay)), type);
    }

    /** Counts the boundaries of the part that lie between two moments. */
    public static Term difference(DatePart part, Term from, Term to) {
        List<Term> ends = Coercions.unify(List.of(fitFor(part, from), fitFor(part, to)));
        return Term.of(Whole.INT, "%s - %s", ordinal(part, ends.get(1)), ordinal(part, ends.get(0)));
    }

    public static Term truncate(DatePart part, Term moment) {
        ColumnType type = moment.type();
        if (part.isCalendar()) {
            return convert(
                    daysOf(Term.of(TypeRules.DATE, "date_trunc('%s', %s)", part, calendarDate(fitFor(part, moment)))),
                    type);
        }
        long units = unitsIn(part, type);
        return units <= 1 ? moment : Term.of(type, "%s - %s", moment, floorMod(wallClock(moment), units));
    }

    /** The whole parts since 1970. */
    public static Term sinceEpoch(DatePart part, Term moment) {
        return rescale(moment, part.nanoseconds).retyped(Whole.INT);
    }

    public static Term nanosecondOfSecond(Term moment) {
        Term precise = fitFor(DatePart.SECOND, moment);
        return Term.of(
                Whole.INT,
                "%s * %d",
                floorMod(precise, unitsIn(DatePart.SECOND, precise.type())),
                unit(precise.type()));
    }

    /** The moment as DuckDB's DATE, for its calendar functions. */
    public static Term calendarDate(Term moment) {
        return Term.of(
                TypeRules.DATE, "%s + %s::INTEGER", EPOCH, convert(fitFor(DatePart.DAY, moment), TypeRules.DATE));
    }

    /** The wall clock as DuckDB's TIMESTAMP, for its clock functions. */
    public static Term calendarTime(Term moment) {
        return Term.of(
                TypeRules.TIMESTAMP, "make_timestamp(%s)", rescale(wallClock(moment), unit(TypeRules.TIMESTAMP)));
    }

    /** Our date for a DATE or TIMESTAMP of DuckDB's. */
    public static Term daysOf(Term calendarDate) {
        return Term.of(TypeRules.DATE, "%s::DATE - %s", calendarDate, EPOCH);
    }

    static Term convert(Term moment, ColumnType target) {
        if (moment.type().equals(target)) {
            return moment;
        }
        boolean keepsZone = isZoned(moment.type()) && isZoned(target);
        Term count = keepsZone ? moment : wallClock(moment);
        if (target instanceof Time) {
            count = floorMod(count, unitsIn(DatePart.DAY, count.type()));
        }
        count = rescale(count, unit(target)).retyped(target);
        if (precision(target) < precision(moment.type())) {
            count = cutToPrecision(count);
        }
        return keepsZone ? count : fromWallClock(count, target);
    }

    /** The moment as the clocks of the time zone show it. */
    static Term wallClock(Term moment) {
        ColumnType type = moment.type();
        return isZoned(type)
                ? Term.of(
                        new Timestamp(precision(type), false),
                        "%s(%s, %d)",
                        ZoneKernel.TO_WALL_CLOCK.functionName(),
                        moment,
                        unitsIn(DatePart.SECOND, type))
                : moment;
    }

    private static Term fromWallClock(Term wall, ColumnType target) {
        return isZoned(target)
                ? Term.of(
                        target,
                        "%s(%s, %d)",
                        ZoneKernel.FROM_WALL_CLOCK.functionName(),
                        wall,
                        unitsIn(DatePart.SECOND, target))
                : wall;
    }

    /** The moment in a type that is fine enough to count the part. */
    private static Term fitFor(DatePart part, Term moment) {
        ColumnType type = moment.type();
        if (part.isCalendar()) {
            if (type instanceof Time) {
                throw SqlException.invalid("A TIME has no " + part + ". Use a date or a timestamp.");
            }
            return moment;
        }
        int precision =
                Math.max(precision(type), part == DatePart.NANOSECOND ? NANOSECOND_DIGITS : ColumnType.MICROSECONDS);
        return convert(moment, type instanceof Time ? new Time(precision) : new Timestamp(precision, isZoned(type)));
    }

    /** Numbers the parts one after another. */
    private static Term ordinal(DatePart part, Term moment) {
        if (part.months > 0) {
            return Term.of(Whole.INT, "(year(%1$s) * 12 + month(%1$s) - 1) // %2$d", calendarDate(moment), part.months);
        }
        if (!part.isCalendar()) {
            return sinceEpoch(part, moment);
        }
        Term day = convert(moment, TypeRules.DATE);
        return part == DatePart.DAY
                ? day
                : floorDiv(Term.of(Whole.INT, "%s + %d", day, EPOCH_WEEKDAY), unitsIn(part, TypeRules.DATE));
    }

    private static Term cutToPrecision(Term count) {
        long step =
                BigInteger.TEN.pow(NANOSECOND_DIGITS - precision(count.type())).longValueExact() / unit(count.type());
        return step <= 1 ? count : Term.of(count.type(), "%s - %s", count, floorMod(count, step));
    }

    private static Term rescale(Term count, long targetUnit) {
        long unit = unit(count.type());
        if (unit == targetUnit) {
            return count;
        }
        return unit > targetUnit
                ? Term.of(count.type(), "%s * %d", count, unit / targetUnit)
                : floorDiv(count, targetUnit / unit);
    }

    private static Term floorDiv(Term count, long divisor) {
        return Term.of(count.type(), "%1$s // %2$d - (%1$s %% %2$d < 0)::BIGINT", count, divisor);
    }

    private static Term floorMod(Term count, long divisor) {
        return Term.of(count.type(), "(%1$s %% %2$d + %2$d) %% %2$d", count, divisor);
    }
}
