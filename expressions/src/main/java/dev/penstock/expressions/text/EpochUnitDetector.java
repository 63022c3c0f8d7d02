package dev.penstock.expressions.text;

import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Infers the unit of a column of epoch numbers from its first values. It picks the coarsest unit that fits nearly all
 * of them: a small number is a date near 1970 in any unit, but a large one is out of range in too coarse a unit.
 */
public final class EpochUnitDetector {
    /** Sampling stops after this many values if none of them was an epoch. */
    private static final int MAX_OTHER_VALUES = 100;

    /** Values that are outnumbered by this factor are outliers, and do not affect the unit. */
    private static final int OUTLIER_RATIO = 10;

    /** Above this, and up to a thousand years of seconds, a value could as well be seconds or milliseconds. */
    private static final long MAX_CLEAR_SECONDS = 9_999_999_999L;

    /** Above this, milliseconds are after the year 5000, so the value could be microseconds in the 1970s. */
    private static final long MAX_CLEAR_MILLISECONDS = 99_999_999_999_999L;

    private static final long YEAR_2 = EpochUnit.startOfYear(2);
    private static final long YEAR_1972 = EpochUnit.startOfYear(1972);
    private static final long YEAR_1980 = EpochUnit.startOfYear(1980);
    private static final long YEAR_2005 = EpochUnit.startOfYear(2005);
    private static final long YEAR_2040 = EpochUnit.startOfYear(2040);
    private static final long YEAR_9999 = EpochUnit.startOfYear(9999);

    private final EpochNumber number = new EpochNumber();
    private final LongStream.Builder epochs = LongStream.builder();
    private int epochCount;
    private int compactDates;
    private int otherValues;

    /** Whether every epoch so far could as well be a date and time such as {@code 202401311000}. */
    private boolean allLookLikeDates = true;

    public boolean isComplete() {
        return epochCount == 0 && compactDates + otherValues >= MAX_OTHER_VALUES;
    }

    public void add(byte[] bytes, int from, int to) {
        if (!number.read(bytes, from, to)) {
            otherValues++;
        } else if (number.hasDateLength()) {
            compactDates += number.startsWithDate() ? 1 : 0;
        } else if (!number.isShort() && !isSentinel(EpochUnit.SECONDS, number.value)) {
            epochs.add(number.value);
            epochCount++;
            allLookLikeDates &= (number.digits == 12 || number.digits == 17) && number.startsWithDate();
        }
    }

    /** The rule for the column. No value may be added afterwards. */
    public EpochRule toRule() {
        long[] values = epochs.build().toArray();
        if (values.length == 0) {
            return new Unproven(true, compactDates + otherValues == 0);
        }
        EpochUnit unit = coarsestForNearlyAll(values);
        if (otherValues > epochCount) {
            // In a column that is mostly formatted dates, a few numbers do not establish a unit.
            return new Unproven(true, false);
        }
        if (allLookLikeDates || isUnclear(unit, values)) {
            return new Unproven(false, false);
        }
        long old = LongStream.of(values)
                .map(unit::toSeconds)
                .filter(second -> second < 0 || (second >= YEAR_1972 && second < YEAR_2005))
                .count();
        long recentIfCoarser = LongStream.of(values)
                .filter(value -> isRecentInCoarserUnit(unit, value))
                .count();
        return new Proven(
                unit,
                old > 0 && old >= recentIfCoarser,
                old >= OUTLIER_RATIO * Math.max(1, recentIfCoarser),
                compactDates * OUTLIER_RATIO >= epochCount,
                LongStream.of(values).anyMatch(value -> !fits(unit, value)));
    }

    private static EpochUnit coarsestForNearlyAll(long[] values) {
        for (EpochUnit unit : EpochUnit.values()) {
            long misfits =
                    LongStream.of(values).filter(value -> !fits(unit, value)).count();
            if (misfits * OUTLIER_RATIO <= values.length - misfits) {
                return unit;
            }
        }
        return EpochUnit.NANOSECONDS;
    }

    private static boolean isUnclear(EpochUnit unit, long[] values) {
        return switch (unit) {
            case SECONDS ->
                LongStream.of(values)
                                        .filter(value -> Math.abs(value) > MAX_CLEAR_SECONDS)
                                        .count()
                                * OUTLIER_RATIO
                        > values.length;
            case MILLISECONDS ->
                LongStream.of(values).allMatch(value -> value > MAX_CLEAR_MILLISECONDS && !isSentinel(unit, value));
            case MICROSECONDS, NANOSECONDS -> false;
        };
    }

    private static boolean fits(EpochUnit unit, long value) {
        return unit == EpochUnit.SECONDS
                ? Math.abs(value) < EpochRule.SECONDS_IN_MILLENNIUM || isSentinel(unit, value)
                : unit.holds(value);
    }

    /** Whether the value is in the year 1 or 9999, which programs use as a sentinel for "never". */
    private static boolean isSentinel(EpochUnit unit, long value) {
        return unit.holds(value) && (unit.toSeconds(value) < YEAR_2 || unit.toSeconds(value) >= YEAR_9999);
    }

    /** The unit, if any, in which the value falls between the epoch second {@code since} and the year 2040. */
    private static @Nullable EpochUnit unitIfRecent(long value, long since) {
        for (EpochUnit unit : EpochUnit.values()) {
            if (unit.toSeconds(value) < YEAR_2040) {
                return unit.toSeconds(value) >= since ? unit : null;
            }
        }
        return null;
    }

    private static boolean isRecentInCoarserUnit(EpochUnit unit, long value) {
        // The comparison rules out nearly every value without a division.
        EpochUnit recent = value < YEAR_2040 * (unit.perSecond / 1000) ? unitIfRecent(value, YEAR_1980) : null;
        return recent != null && recent.perSecond < unit.perSecond;
    }

    /** The rule for a column whose sample shows no unit. */
    private static final class Unproven extends EpochRule {
        /** Whether to accept a value that is a recent time in some unit. */
        private final boolean acceptsRecent;

        /** Whether to accept 0 as 1970. Among formatted dates it more likely means "none". */
        private final boolean acceptsZero;

        Unproven(boolean acceptsRecent, boolean acceptsZero) {
            this.acceptsRecent = acceptsRecent;
            this.acceptsZero = acceptsZero;
        }

        @Override
        @Nullable
        EpochUnit unitOf(EpochNumber number) {
            if (number.value == 0) {
                return acceptsZero ? EpochUnit.SECONDS : null;
            }
            return acceptsRecent ? unitIfRecent(number.value, YEAR_2005) : null;
        }
    }

    /** The rule for a column whose sample shows one unit. It rejects values that look like something else. */
    private static final class Proven extends EpochRule {
        private final EpochUnit unit;

        /** Whether the column has dates from before 2005. */
        private final boolean hasOldDates;

        /** Whether the column has so many old dates that one in January 1970 is plausible. */
        private final boolean hasManyOld;

        private final boolean hasCompactDates;
        private final boolean hasOutliers;

        Proven(EpochUnit unit, boolean hasOldDates, boolean hasManyOld, boolean hasCompactDates, boolean hasOutliers) {
            this.unit = unit;
            this.hasOldDates = hasOldDates;
            this.hasManyOld = hasManyOld;
            this.hasCompactDates = hasCompactDates;
            this.hasOutliers = hasOutliers;
        }

        @Override
        @Nullable
        EpochUnit unitOf(EpochNumber number) {
            return isCompactDate(number)
                            || !fits(unit, number.value)
                            || looksCoarser(number)
                            || looksLikeAnotherForm(number)
                    ? null
                    : unit;
        }

        @Override
        boolean isContradictedBy(EpochNumber number) {
            return !number.hasDateLength() && !looksLikeAnotherForm(number) && (looksCoarser(number) || !hasOutliers);
        }

        @Override
        public EpochUnit columnUnit() {
            return unit;
        }

        private boolean isCompactDate(EpochNumber number) {
            return number.hasDateLength() && (hasCompactDates || (!hasOldDates && number.startsWithDate()));
        }

        private boolean looksCoarser(EpochNumber number) {
            return !hasManyOld && isRecentInCoarserUnit(unit, number.value);
        }

        /** Whether the value is more likely a year, a spreadsheet serial or a month such as 202401 than early 1970. */
        private boolean looksLikeAnotherForm(EpochNumber number) {
            return !hasManyOld && number.value >= 1000 && number.value < 1_000_000;
        }
    }
}
