package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.DATE;

import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Time;
import dev.penstock.store.types.ColumnType.Timestamp;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;

/**
 * Casts among dates, times and timestamps, which are counts of days, microseconds or nanoseconds. A zoned timestamp
 * meets the calendar through {@link #wallClock} and {@link #fromWallClock}, so other functions need no time zone.
 */
final class TemporalCasts {
    private TemporalCasts() {}

    /** The zone is where the value is taken to be if it has no zone and the target has one. */
    static Term convert(Term term, ColumnType target, ZoneId zone) {
        if (!TypeRules.isZoned(target)) {
            return rescale(wallClock(term), target);
        }
        return TypeRules.isZoned(term.type())
                ? rescale(term, target)
                : fromWallClock(rescale(term, new Timestamp(TypeRules.precision(target), false)), zone);
    }

    /** A zoned timestamp as the clocks of its zone show it. Any other term is returned as it is. */
    static Term wallClock(Term term) {
        ZoneId zone = term.zone();
        if (zone == null) {
            return term;
        }
        ZoneRules rules = zone.getRules();
        return shifted(
                term,
                zone,
                false,
                seconds -> rules.getOffset(Instant.ofEpochSecond(seconds)).getTotalSeconds());
    }

    /** The instant at which the clocks of a zone show a timestamp: the earlier one, if they show it twice. */
    static Term fromWallClock(Term timestamp, ZoneId zone) {
        ZoneRules rules = zone.getRules();
        return shifted(
                timestamp,
                zone,
                true,
                seconds -> -rules.getOffset(LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC))
                        .getTotalSeconds());
    }

    /** The offset of a term's zone in the term's own unit: 0 if it has no zone, and empty if the offset changes. */
    static OptionalLong fixedOffset(Term term) {
        ZoneId zone = term.zone();
        if (zone == null) {
            return OptionalLong.of(0);
        }
        return zone.normalized() instanceof ZoneOffset fixed
                ? OptionalLong.of(fixed.getTotalSeconds() * DatePart.SECOND.unitsIn(term.type()))
                : OptionalLong.empty();
    }

    /** Counts the same time in another unit, rounding down. */
    static long rescale(long count, long fromNanos, long toNanos) {
        return fromNanos >= toNanos
                ? Math.multiplyExact(count, fromNanos / toNanos)
                : Math.floorDiv(count, toNanos / fromNanos);
    }

    /** SQL for {@link #rescale(long, long, long)}. */
    static String rescaleSql(String count, long fromNanos, long toNanos) {
        if (fromNanos == toNanos) {
            return count;
        }
        return fromNanos > toNanos
                ? "(" + count + " * " + fromNanos / toNanos + ")"
                : Templates.floorDiv(count, toNanos / fromNanos);
    }

    private static Term shifted(Term term, ZoneId zone, boolean zoned, LongUnaryOperator offsetSecondsAt) {
        ColumnType type = new Timestamp(TypeRules.precision(term.type()), zoned);
        long perSecond = DatePart.SECOND.unitsIn(type);
        if (!zone.getRules().isFixedOffset()) {
            return Calls.ofLong(
                            type,
                            List.of(term),
                            row -> Math.addExact(
                                    row.whole(0),
                                    perSecond * offsetSecondsAt.applyAsLong(Math.floorDiv(row.whole(0), perSecond))))
                    .inZone(zone);
        }
        long shift = perSecond * offsetSecondsAt.applyAsLong(0);
        Call shifted = shift == 0
                ? Calls.retyped(term, type)
                : Calls.ofLong(type, List.of(term), row -> Math.addExact(row.whole(0), shift))
                        .withSql("{0} + " + shift);
        return shifted.inZone(zone);
    }

    /** Changes the unit and drops the digits beyond the target's precision. A TIME also drops the date. */
    private static Term rescale(Term term, ColumnType target) {
        ColumnType source = term.type();
        if (source.equals(target)) {
            return term;
        }
        long from = TypeRules.nanosPerUnit(source);
        long to = TypeRules.nanosPerUnit(target);
        long step = target.equals(DATE) || TypeRules.precision(target) >= TypeRules.precision(source)
                ? to
                : BigInteger.TEN.pow(9 - TypeRules.precision(target)).longValueExact();
        boolean dropsDate = target instanceof Time && source instanceof Timestamp;
        if (from == to && step == to && !dropsDate) {
            return Calls.retyped(term, target);
        }
        long perDay = DatePart.DAY.unitsIn(source);
        String sql =
                rescaleSql(rescaleSql(dropsDate ? Templates.floorMod("{0}", perDay) : "{0}", from, step), step, to);
        Call result = Calls.ofLong(
                        target,
                        List.of(term),
                        row -> rescale(
                                rescale(dropsDate ? Math.floorMod(row.whole(0), perDay) : row.whole(0), from, step),
                                step,
                                to))
                .withSql(sql);
        return to > 1 ? result.neverFailing() : result;
    }
}
