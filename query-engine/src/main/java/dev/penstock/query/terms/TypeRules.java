package dev.penstock.query.terms;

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
import dev.penstock.store.types.ColumnType.Whole;
import java.util.List;

/** How DuckDB carries each of our types, and which type two operands meet in. */
public final class TypeRules {
    public static final int MAX_PRECISION = 38;
    public static final ColumnType BOOLEAN = new Bool();
    public static final ColumnType REAL = new Real();
    public static final ColumnType DATE = new ColumnType.Date();
    public static final ColumnType VARIANT = new Json(Json.Kind.VARIANT);
    public static final ColumnType TIMESTAMP = new Timestamp(ColumnType.MICROSECONDS, false);

    /** The type of a bare NULL, which gives way to any other. */
    public static final ColumnType UNTYPED = new Text(0);

    /** As in Snowflake, text that is used as an exact number keeps five decimals. */
    static final ColumnType NUMBER_IN_TEXT = decimal(5);

    private TypeRules() {}

    /**
     * DuckDB's type for one of ours. Dates and times are carried as the counts that the store holds, since DuckDB's own
     * types round nanoseconds away.
     */
    public static String carrier(ColumnType type) {
        if (type instanceof Whole || isTemporal(type)) {
            return "BIGINT";
        }
        if (type instanceof Decimal decimal) {
            return "DECIMAL(" + decimal.precision() + "," + decimal.scale() + ")";
        }
        if (type instanceof Real) {
            return "DOUBLE";
        }
        if (type instanceof Bool) {
            return "BOOLEAN";
        }
        return type instanceof Binary ? "BLOB" : "VARCHAR";
    }

    public static boolean isExact(ColumnType type) {
        return type instanceof Whole || type instanceof Decimal;
    }

    public static boolean isNumber(ColumnType type) {
        return isExact(type) || type instanceof Real;
    }

    public static boolean isTemporal(ColumnType type) {
        return type instanceof ColumnType.Date || type instanceof Time || type instanceof Timestamp;
    }

    public static int scale(ColumnType type) {
        return type instanceof Decimal decimal ? decimal.scale() : 0;
    }

    /** The widest decimal of a scale. */
    public static ColumnType decimal(int scale) {
        return new Decimal(MAX_PRECISION, Math.min(scale, MAX_PRECISION - 1));
    }

    /** The type with as much length or precision as it can have in the same form. */
    public static ColumnType widest(ColumnType type) {
        if (type instanceof Whole) {
            return Whole.INT;
        }
        if (type instanceof Decimal decimal) {
            return new Decimal(MAX_PRECISION, decimal.scale());
        }
        if (type instanceof Timestamp timestamp) {
            return new Timestamp(Math.max(timestamp.precision(), ColumnType.MICROSECONDS), timestamp.zoned());
        }
        if (type instanceof Time time) {
            return new Time(Math.max(time.precision(), ColumnType.MICROSECONDS));
        }
        return type instanceof Text && !type.equals(UNTYPED) ? Text.VARCHAR : type;
    }

    public static ColumnType common(ColumnType first, ColumnType second) {
        if (first.equals(second)) {
            return first;
        }
        boolean inOrder = rank(first) <= rank(second);
        ColumnType weak = inOrder ? first : second;
        ColumnType strong = inOrder ? second : first;
        if (weak.equals(UNTYPED)) {
            return strong;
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
        if (weak instanceof Time left && strong instanceof Time right) {
            return new Time(Math.max(left.precision(), right.precision()));
        }
        if (weak instanceof Timestamp left && strong instanceof Timestamp right) {
            return new Timestamp(Math.max(left.precision(), right.precision()), left.zoned() || right.zoned());
        }
        if (weak instanceof ColumnType.Date && strong instanceof Timestamp) {
            return strong;
        }
        throw SqlException.invalid("The types " + first + " and " + second + " do not go together. Cast one of them.");
    }

    static int precision(ColumnType exact) {
        return exact instanceof Whole whole ? whole.precision() : ((Decimal) exact).precision();
    }

    private static ColumnType commonExact(ColumnType left, ColumnType right) {
        int wholeDigits = Math.max(precision(left) - scale(left), precision(right) - scale(right));
        if (left instanceof Whole && right instanceof Whole) {
            return new Whole(wholeDigits);
        }
        int scale = Math.max(scale(left), scale(right));
        return new Decimal(Math.min(wholeDigits + scale, MAX_PRECISION), scale);
    }

    /** Of two types, the one with the lower rank is converted. */
    private static int rank(ColumnType type) {
        List<Class<?>> order = List.of(
                Json.class,
                Text.class,
                Whole.class,
                Decimal.class,
                Real.class,
                Bool.class,
                ColumnType.Date.class,
                Timestamp.class,
                Time.class,
                Binary.class);
        return type.equals(UNTYPED) ? -1 : order.indexOf(type.getClass());
    }
}
