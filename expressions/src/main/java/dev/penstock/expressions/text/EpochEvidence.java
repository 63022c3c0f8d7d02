package dev.penstock.expressions.text;

import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the one unit of a column's epochs from its first values. That is the coarsest unit that holds them all, since a
 * small number is a date near 1970 in any unit, but a large one is no date at all in too coarse a unit.
 */
public final class EpochEvidence {
    /** A column that starts with so many values of other forms is not searched further. */
    private static final int MAX_OTHER_VALUES = 100;

    /** Values that are outnumbered by this factor are taken for strays, and decide nothing. */
    private static final int STRAY_RATIO = 10;

    /** From here to a thousand years of seconds, neither seconds nor milliseconds are likelier. */
    private static final long MAX_CLEAR_SECONDS = 9_999_999_999L;

    /** Milliseconds from here on are after the year 5000, and as microseconds they are in the 1970s. */
    private static final long MAX_CLEAR_MILLISECONDS = 99_999_999_999_999L;

    private static final long YEAR_2 = EpochUnit.startOfYear(2);
    private static final long YEAR_1972 = EpochUnit.startOfYear(1972);
    private static final long YEAR_1980 = EpochUnit.startOfYear(1980);
    private static final long YEAR_2005 = EpochUnit.startOfYear(2005);
    private static final long YEAR_2040 = EpochUnit.startOfYear(2040);
    private static final long YEAR_9999 = EpochUnit.startOfYear(9999);

    private final EpochText number = new EpochText();
    private final LongStream.Builder epochs = LongStream.builder();
    private int epochCount;
    private int compactDates;
    private int otherValues;

    /** Whether every epoch so far could as well be a date and time such as {@code 202401311000}. */
    private boolean allSpellDates = true;

    public boolean isComplete() {
        return epochCount == 0 && compactDates + otherValues >= MAX_OTHER_VALUES;
    }

    public void add(byte[] bytes, int from, int to) {
        if (!number.read(bytes, from, to)) {
            otherValues++;
        } else if (number.hasDateLength()) {
            compactDates += number.startsWithDate() ? 1 : 0;
        } else if (!number.isShort() && !isEndOfTime(EpochUnit.SECONDS, number.value)) {
            epochs.add(number.value);
            epochCount++;
            allSpellDates &= (number.digits == 12 || number.digits == 17) && number.startsWithDate();
        }
    }

    /** Ends the evidence. */
    public EpochRule toRule() {
        long[] values = epochs.build().toArray();
        if (values.length == 0) {
            return new Unproven(true, compactDates + otherValues == 0);
        }
        EpochUnit unit = coarsestForNearlyAll(values);
        if (otherValues > epochCount) {
            // Among dates of other forms, a few numbers say nothing about other numbers.
            return new Unproven(true, false);
        }
        if (allSpellDates || isUnclear(unit, values)) {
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
                old >= STRAY_RATIO * Math.max(1, recentIfCoarser),
                compactDates * STRAY_RATIO >= epochCount,
                LongStream.of(values).anyMatch(value -> !suits(unit, value)));
    }

    private static EpochUnit coarsestForNearlyAll(long[] values) {
        for (EpochUnit unit : EpochUnit.values()) {
            long misfits =
                    LongStream.of(values).filter(value -> !suits(unit, value)).count();
            if (misfits * STRAY_RATIO <= values.length - misfits) {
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
                                * STRAY_RATIO
                        > values.length;
            case MILLISECONDS ->
                LongStream.of(values).allMatch(value -> value > MAX_CLEAR_MILLISECONDS && !isEndOfTime(unit, value));
            case MICROSECONDS, NANOSECONDS -> false;
        };
    }

    private static boolean suits(EpochUnit unit, long value) {
        return unit == EpochUnit.SECONDS
                ? Math.abs(value) < EpochRule.SECONDS_IN_MILLENNIUM || isEndOfTime(unit, value)
                : unit.holds(value);
    }

    /** Programs write the year 1 or 9999 for "never", in columns of any unit. */
    private static boolean isEndOfTime(EpochUnit unit, long value) {
        return unit.holds(value) && (unit.toSeconds(value) < YEAR_2 || unit.toSeconds(value) >= YEAR_9999);
    }

    /** The unit, if any, in which a number is a time between this second and the year 2040. */
    private static @Nullable EpochUnit unitIfRecent(long value, long since) {
        for (EpochUnit unit : EpochUnit.values()) {
            if (unit.toSeconds(value) < YEAR_2040) {
                return unit.toSeconds(value) >= since ? unit : null;
            }
        }
        return null;
    }

    private static boolean isRecentInCoarserUnit(EpochUnit unit, long value) {
        // The comparison clears nearly every value of a column without a division.
        EpochUnit recent = value < YEAR_2040 * (unit.perSecond / 1000) ? unitIfRecent(value, YEAR_1980) : null;
        return recent != null && recent.perSecond < unit.perSecond;
    }

    /** For a column that shows no unit. */
    private static final class Unproven extends EpochRule {
        /** If the first values held no epoch at all, a later one that is near the present speaks for itself. */
        private final boolean takesRecent;

        /** Among dates of other forms, a zero stands for "none", and not for 1970. */
        private final boolean takesZero;

        Unproven(boolean takesRecent, boolean takesZero) {
            this.takesRecent = takesRecent;
            this.takesZero = takesZero;
        }

        @Override
        @Nullable
        EpochUnit unitOf(EpochText number) {
            if (number.value == 0) {
                return takesZero ? EpochUnit.SECONDS : null;
            }
            return takesRecent ? unitIfRecent(number.value, YEAR_2005) : null;
        }
    }

    private static final class Proven extends EpochRule {
        private final EpochUnit unit;

        /** Whether the column has dates from before 2005. */
        private final boolean reachesBack;

        /** Whether it has so many that one in January 1970 is no surprise. */
        private final boolean hasManyOld;

        private final boolean hasCompactDates;
        private final boolean hasStrays;

        Proven(EpochUnit unit, boolean reachesBack, boolean hasManyOld, boolean hasCompactDates, boolean hasStrays) {
            this.unit = unit;
            this.reachesBack = reachesBack;
            this.hasManyOld = hasManyOld;
            this.hasCompactDates = hasCompactDates;
            this.hasStrays = hasStrays;
        }

        @Override
        @Nullable
        EpochUnit unitOf(EpochText number) {
            return isCompactDate(number)
                            || !suits(unit, number.value)
                            || looksCoarser(number)
                            || looksLikeAnotherForm(number)
                    ? null
                    : unit;
        }

        @Override
        boolean isContradictedBy(EpochText number) {
            return !number.hasDateLength() && !looksLikeAnotherForm(number) && (looksCoarser(number) || !hasStrays);
        }

        @Override
        public EpochUnit columnUnit() {
            return unit;
        }

        private boolean isCompactDate(EpochText number) {
            return number.hasDateLength() && (hasCompactDates || (!reachesBack && number.startsWithDate()));
        }

        private boolean looksCoarser(EpochText number) {
            return !hasManyOld && isRecentInCoarserUnit(unit, number.value);
        }

        /** A year, a spreadsheet's serial or a month such as 202401 is far likelier than the first days of 1970. */
        private boolean looksLikeAnotherForm(EpochText number) {
            return !hasManyOld && number.value >= 1000 && number.value < 1_000_000;
        }
    }
}
