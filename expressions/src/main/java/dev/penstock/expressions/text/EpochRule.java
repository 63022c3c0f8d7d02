package dev.penstock.expressions.text;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides the unit of a bare number that is read as a date or timestamp, where no format states one. Immutable. */
public abstract class EpochRule {
    /** Snowflake takes a number for seconds up to a thousand years of them, and so on for each finer unit. */
    static final long SECONDS_IN_MILLENNIUM = 31_536_000_000L;

    /** A cast's rule, which sees one value at a time: 9 or 10 digits are seconds, and 13, 16 and 19 the finer units. */
    public static final EpochRule BY_LENGTH = new EpochRule() {
        @Override
        @Nullable
        EpochUnit unitOf(EpochText number) {
            return number.negative
                    ? null
                    : switch (number.digits) {
                        case 9, 10 -> EpochUnit.SECONDS;
                        case 13 -> EpochUnit.MILLISECONDS;
                        case 16 -> EpochUnit.MICROSECONDS;
                        case 19 -> EpochUnit.NANOSECONDS;
                        default -> null;
                    };
        }
    };

    /** Snowflake's rule, in which each value's size picks its unit. */
    public static final EpochRule BY_MAGNITUDE = new EpochRule() {
        @Override
        @Nullable
        EpochUnit unitOf(EpochText number) {
            if (number.hasDateLength()) {
                return null;
            }
            return Stream.of(EpochUnit.values())
                    .filter(unit -> Math.abs(number.value / unit.perSecond) < SECONDS_IN_MILLENNIUM)
                    .findFirst()
                    .orElse(null);
        }
    };

    EpochRule() {}

    /** Null if the number is no epoch, or its unit is unclear. */
    abstract @Nullable EpochUnit unitOf(EpochText number);

    /** Whether a number that has no unit puts the unit of its column's other values in doubt. */
    boolean isContradictedBy(EpochText number) {
        return false;
    }

    /** The unit of all the column's epochs, if there is just one. */
    public @Nullable EpochUnit columnUnit() {
        return null;
    }

    /** A cast's rule, which refuses a value that it would read in another unit than the rest of this column. */
    public EpochRule checkingCast() {
        EpochUnit column = columnUnit();
        return new EpochRule() {
            @Override
            @Nullable
            EpochUnit unitOf(EpochText number) {
                EpochUnit own = BY_LENGTH.unitOf(number);
                return column == null || own == column ? own : null;
            }
        };
    }
}
