package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.DATE;

import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Time;
import dev.penstock.store.types.ColumnType.Timestamp;
import dev.penstock.store.types.ColumnType.TimestampTz;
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
 * meets the calendar through {@link #wallClock} and {@link #fromWallClock}.
 */
final class TemporalCasts {
    private TemporalCasts() {}

    /** The zone is the one that a TIMESTAMP_LTZ is read in, and that a value with no zone is taken to be in. */
    static Term convert(Term term, ColumnType target, ZoneId zone) {
        if (term.type().equals(target)) {
            return term;
        }
        if (target instanceof TimestampTz type) {
            return toTimestampTz(term, type, zone);
        }
        if (!TypeRules.isZoned(target)) {
            return rescale(wallClock(term, zone), target);
        }
        return TypeRules.isZoned(term.type())
                ? rescale(TimestampOffsets.withoutOffset(term), target)
                : fromWallClock(rescale(term, new Timestamp(TypeRules.precision(target), false)), zone);
    }

    /** A TIMESTAMP_TZ as it reads at its own offset, or a TIMESTAMP_LTZ in the zone. Any other term stays as it is. */
    static Term wallClock(Term term, ZoneId zone) {
        if (term.type() instanceof TimestampTz) {
            return TimestampOffsets.wallClock(term);
        }
        return TypeRules.isZoned(term.type()) ? shifted(term, zone, false, offsetAtInstant(zone)) : term;
    }

    /** The instant at which the clocks of a zone show a timestamp: the earlier one, if they show it twice. */
    static Term fromWallClock(Term timestamp, ZoneId zone) {
        return shifted(timestamp, zone, true, offsetAtWallClock(zone).andThen(offset -> -offset));
    }

    /** What the zone adds to a type's stored count: 0 unless it is a TIMESTAMP_LTZ, and empty if the offset changes. */
    static OptionalLong fixedOffset(ColumnType type, ZoneId zone) {
        if (!TypeRules.isInSessionZone(type)) {
            return OptionalLong.of(0);
        }
        return zone.normalized() instanceof ZoneOffset fixed
                ? OptionalLong.of(fixed.getTotalSeconds() * DatePart.SECOND.unitsIn(type))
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

    private static Term toTimestampTz(Term term, TimestampTz target, ZoneId zone) {
        ColumnType wallType = new Timestamp(target.precision(), false);
        if (term.type() instanceof TimestampTz) {
            return TimestampOffsets.mapWallClock(term, wall -> rescale(wall, wallType));
        }
        if (TypeRules.isZoned(term.type())) {
            return rescale(term, target.instantType())
                    .sharedBy(instant ->
                            TimestampOffsets.ofInstant(instant, offsetSeconds(instant, zone, offsetAtInstant(zone))));
        }
        return rescale(term, wallType)
                .sharedBy(
                        wall -> TimestampOffsets.ofWallClock(wall, offsetSeconds(wall, zone, offsetAtWallClock(zone))));
    }

    /** Gives the zone's offset in seconds for an epoch second. */
    private static LongUnaryOperator offsetAtInstant(ZoneId zone) {
        ZoneRules rules = zone.getRules();
        return seconds -> rules.getOffset(Instant.ofEpochSecond(seconds)).getTotalSeconds();
    }

    /** Gives the zone's offset in seconds for a second of its wall clock. */
    private static LongUnaryOperator offsetAtWallClock(ZoneId zone) {
        ZoneRules rules = zone.getRules();
        return seconds -> rules.getOffset(LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC))
                .getTotalSeconds();
    }

    private static Term offsetSeconds(Term timestamp, ZoneId zone, LongUnaryOperator offsetSecondsAt) {
        long perSecond = DatePart.SECOND.unitsIn(timestamp.type());
        return zone.getRules().isFixedOffset()
                ? Term.number(offsetSecondsAt.applyAsLong(0))
                : Calls.ofLong(
                                TypeRules.INT,
                                List.of(timestamp),
                                row -> offsetSecondsAt.applyAsLong(Math.floorDiv(row.whole(0), perSecond)))
                        .neverFailing();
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
                            perSecond * offsetSecondsAt.applyAsLong(Math.floorDiv(row.whole(0), perSecond))));
        }
        long shift = perSecond * offsetSecondsAt.applyAsLong(0);
        return shift == 0
                ? Calls.retyped(term, type)
                : Calls.ofLong(type, List.of(term), row -> Math.addExact(row.whole(0), shift))
                        .withSql("{0} + " + shift);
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
