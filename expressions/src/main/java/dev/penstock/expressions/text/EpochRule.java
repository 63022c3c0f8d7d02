package dev.penstock.expressions.text;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides the unit of a bare number that is parsed as a date or timestamp, when the format does not. Immutable. */
public abstract class EpochRule {
    /** Snowflake reads a number below this as seconds, below a thousand times this as milliseconds, and so on. */
    static final long SECONDS_IN_MILLENNIUM = 31_536_000_000L;

    /** The rule for casts, by digit count: 9 or 10 are seconds, 13 milliseconds, 16 microseconds, 19 nanoseconds. */
    public static final EpochRule BY_LENGTH = new EpochRule() {
        @Override
        @Nullable
        EpochUnit unitOf(EpochNumber number) {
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
        EpochUnit unitOf(EpochNumber number) {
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

    /** The number's unit, or null if it is not an epoch or its unit is unclear. */
    abstract @Nullable EpochUnit unitOf(EpochNumber number);

    /** Whether a number that {@link #unitOf} rejected also casts doubt on the unit of the rest of its column. */
    boolean isContradictedBy(EpochNumber number) {
        return false;
    }

    /** The unit of all the column's epochs, if there is just one. */
    public @Nullable EpochUnit columnUnit() {
        return null;
    }

    /** {@link #BY_LENGTH}, except that it rejects a value whose unit would differ from this column's. */
    public EpochRule checkingCast() {
        EpochUnit column = columnUnit();
        return new EpochRule() {
            @Override
            @Nullable
            EpochUnit unitOf(EpochNumber number) {
                EpochUnit own = BY_LENGTH.unitOf(number);
                return column == null || own == column ? own : null;
            }
        };
    }
}
