package dev.penstock.expressions.types;

import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Binary;
import dev.penstock.store.types.ColumnType.Bool;
import dev.penstock.store.types.ColumnType.Decimal;
import dev.penstock.store.types.ColumnType.Json;
import dev.penstock.store.types.ColumnType.Real;
import dev.penstock.store.types.ColumnType.Text;
import dev.penstock.store.types.ColumnType.Time;
import dev.penstock.store.types.ColumnType.Timestamp;
import dev.penstock.store.types.ColumnType.TimestampTz;
import dev.penstock.store.types.ColumnType.Whole;
import java.time.Duration;
import java.util.List;

/** Names the common result types, and decides the type that two operands are converted to. */
public final class TypeRules {
    public static final int MAX_PRECISION = 38;
    public static final ColumnType BOOLEAN = new Bool();
    public static final ColumnType INT = Whole.INT;
    public static final ColumnType REAL = new Real();
    public static final ColumnType VARCHAR = Text.VARCHAR;
    public static final ColumnType DATE = new ColumnType.Date();
    public static final ColumnType TIMESTAMP = new Timestamp(ColumnType.MICROSECONDS, false);
    public static final ColumnType INSTANT = new Timestamp(ColumnType.MICROSECONDS, true);
    public static final ColumnType TIMESTAMP_TZ = new TimestampTz(ColumnType.MICROSECONDS);
    public static final ColumnType VARIANT = new Json(Json.Kind.VARIANT);
    public static final ColumnType OBJECT = new Json(Json.Kind.OBJECT);
    public static final ColumnType ARRAY = new Json(Json.Kind.ARRAY);

    /** The type of a bare NULL, which converts to any other type. */
    public static final ColumnType UNTYPED = new Text(0);

    /** Text beside an exact number has at least five decimals. {@code Coercions} sees that no further ones are lost. */
    private static final ColumnType NUMBER_IN_TEXT = decimal(5);

    /** The order of coercion: of two types, the earlier in this list is converted to the later. */
    private static final List<Class<?>> RANKS = List.of(
            Json.class,
            Text.class,
            Whole.class,
            Decimal.class,
            Real.class,
            Bool.class,
            ColumnType.Date.class,
            Timestamp.class,
            TimestampTz.class,
            Time.class,
            Binary.class);

    private TypeRules() {}

    public static boolean isExact(ColumnType type) {
        return type instanceof Whole || type instanceof Decimal;
    }

    public static boolean isNumber(ColumnType type) {
        return isExact(type) || type instanceof Real;
    }

    public static boolean isTemporal(ColumnType type) {
        return type instanceof ColumnType.Date || type instanceof Time || isTimestamp(type);
    }

    public static boolean isTimestamp(ColumnType type) {
        return type instanceof Timestamp || type instanceof TimestampTz;
    }

    /** Whether the values are instants: a TIMESTAMP_LTZ or a TIMESTAMP_TZ. */
    public static boolean isZoned(ColumnType type) {
        return isInSessionZone(type) || type instanceof TimestampTz;
    }

    /** Whether the type is a TIMESTAMP_LTZ, whose date and time of day depend on the session's time zone. */
    public static boolean isInSessionZone(ColumnType type) {
        return type instanceof Timestamp timestamp && timestamp.zoned();
    }

    /** The same kind of time or timestamp with another precision. A DATE gives a TIMESTAMP_NTZ. */
    public static ColumnType withPrecision(ColumnType temporal, int precision) {
        if (temporal instanceof Time) {
            return new Time(precision);
        }
        return temporal instanceof TimestampTz
                ? new TimestampTz(precision)
                : new Timestamp(precision, isZoned(temporal));
    }

    public static int scale(ColumnType type) {
        return type instanceof Decimal decimal ? decimal.scale() : 0;
    }

    /** The number of digits of an exact number, or of the fraction of a second. */
    public static int precision(ColumnType type) {
        if (type instanceof Whole whole) {
            return whole.precision();
        }
        if (type instanceof Decimal decimal) {
            return decimal.precision();
        }
        if (type instanceof Time time) {
            return time.precision();
        }
        if (type instanceof TimestampTz timestamp) {
            return timestamp.precision();
        }
        return type instanceof Timestamp timestamp ? timestamp.precision() : 0;
    }

    /** The nanoseconds in the unit that a date, time or timestamp counts. */
    public static long nanosPerUnit(ColumnType type) {
        if (type instanceof ColumnType.Date) {
            return Duration.ofDays(1).toNanos();
        }
        return precision(type) > ColumnType.MICROSECONDS ? 1 : 1000;
    }

    /** The 38-digit decimal with this scale. */
    public static ColumnType decimal(int scale) {
        return new Decimal(MAX_PRECISION, Math.min(scale, MAX_PRECISION - 1));
    }

    /** The type with the greatest length or precision that is stored in the same way as this one. */
    public static ColumnType widest(ColumnType type) {
        if (isExact(type)) {
            return type instanceof Whole ? INT : new Decimal(MAX_PRECISION, scale(type));
        }
        if (isTimestamp(type) || type instanceof Time) {
            return withPrecision(type, Math.max(precision(type), ColumnType.MICROSECONDS));
        }
        return type instanceof Text && !type.equals(UNTYPED) ? VARCHAR : type;
    }

    public static ColumnType common(ColumnType first, ColumnType second) {
        if (first.equals(second) || second.equals(UNTYPED)) {
            return first;
        }
        if (first.equals(UNTYPED)) {
            return second;
        }
        boolean inOrder = RANKS.indexOf(first.getClass()) <= RANKS.indexOf(second.getClass());
        ColumnType weak = inOrder ? first : second;
        ColumnType strong = inOrder ? second : first;
        if (strong instanceof Json) {
            return VARIANT;
        }
        if (weak instanceof Text left && strong instanceof Text right) {
            return new Text(Math.max(left.maxCharacters(), right.maxCharacters()));
        }
        if (weak instanceof Text || weak instanceof Json) {
            return isExact(strong) ? commonExact(strong, NUMBER_IN_TEXT) : widest(strong);
        }
        if (isNumber(weak) && (isNumber(strong) || strong instanceof Bool)) {
            return isExact(strong) ? commonExact(weak, strong) : strong;
        }
        if (weak instanceof Binary left && strong instanceof Binary right) {
            return new Binary(Math.max(left.maxBytes(), right.maxBytes()));
        }
        int precision = Math.max(precision(weak), precision(strong));
        if (weak instanceof Time && strong instanceof Time) {
            return new Time(precision);
        }
        if (isTemporal(weak) && isTimestamp(strong)) {
            return withPrecision(isZoned(strong) ? strong : weak, precision);
        }
        throw SqlException.invalid("The types " + first + " and " + second + " do not go together. Cast one of them.");
    }

    private static ColumnType commonExact(ColumnType left, ColumnType right) {
        int wholeDigits = Math.max(precision(left) - scale(left), precision(right) - scale(right));
        if (left instanceof Whole && right instanceof Whole) {
            return new Whole(wholeDigits);
        }
        int scale = Math.max(scale(left), scale(right));
        return new Decimal(Math.min(wholeDigits + scale, MAX_PRECISION), scale);
    }
}
