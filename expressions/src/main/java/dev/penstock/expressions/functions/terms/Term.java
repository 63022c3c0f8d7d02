package dev.penstock.expressions.functions.terms;

import static dev.penstock.expressions.functions.terms.TypeRules.BOOLEAN;
import static dev.penstock.expressions.functions.terms.TypeRules.INSTANT;
import static dev.penstock.expressions.functions.terms.TypeRules.REAL;
import static dev.penstock.expressions.functions.terms.TypeRules.UNTYPED;
import static dev.penstock.expressions.functions.terms.TypeRules.VARCHAR;

import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Decimal;
import dev.penstock.store.types.ColumnType.Whole;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A typed expression. It is immutable, and makes an {@link Operation} for each thread.
 *
 * @param operations makes an operation, given the session's time zone
 * @param literal the String or BigDecimal, if this is a literal
 * @param shownIn the zone whose clocks a zoned timestamp is read on, if not the session's
 */
public record Term(
        ColumnType type,
        Function<ZoneId, Operation> operations,
        @Nullable Object literal,
        @Nullable ZoneId shownIn) {
    public static final Term NULL = nullOf(UNTYPED);

    public Term(ColumnType type, Function<ZoneId, Operation> operations) {
        this(type, operations, null, null);
    }

    public static Term input(int slot, ColumnType type) {
        return new Term(type, zone -> (batch, idle) -> batch.input(slot));
    }

    public static Term nullOf(ColumnType type) {
        return new Term(type, zone -> new Constant(type, null));
    }

    public static Term bool(boolean value) {
        return new Term(BOOLEAN, zone -> new Constant(BOOLEAN, value));
    }

    public static Term text(String value) {
        return constant(VARCHAR, value);
    }

    public static Term number(long value) {
        return number(BigDecimal.valueOf(value));
    }

    /** The number in the narrowest exact type, or as a float if none holds it. */
    public static Term number(BigDecimal value) {
        int scale = Math.max(value.scale(), 0);
        long precision = Math.max((long) value.precision() - value.scale(), 0) + scale;
        if (precision > TypeRules.MAX_PRECISION) {
            return constant(REAL, value);
        }
        boolean whole = scale == 0 && value.toBigInteger().bitLength() < Long.SIZE;
        return constant(whole ? new Whole((int) precision) : new Decimal((int) precision, scale), value);
    }

    /** The time at which a batch is evaluated. */
    public static Term now() {
        return new Term(
                INSTANT,
                zone -> (batch, idle) -> new Constant(INSTANT, batch.now().atZone(zone)).evaluate(batch, idle));
    }

    static Term constant(ColumnType type, Object value) {
        return new Term(type, zone -> new Constant(type, value), value, null);
    }

    public Operation newOperation(ZoneId zone) {
        return operations.apply(zone);
    }

    /** The same values under a type that columns hold in the same way. */
    public Term retyped(ColumnType other) {
        return new Term(other, operations, null, shownIn);
    }

    public Term withZone(@Nullable ZoneId zone) {
        return new Term(type, operations, literal, zone);
    }

    /** A term that uses this one several times, and evaluates it once. */
    public Term sharedBy(UnaryOperator<Term> user) {
        if (literal != null) {
            return user.apply(this);
        }
        Object key = new Object();
        Term result = user.apply(new Term(type, zone -> (batch, idle) -> batch.shared(key)).withZone(shownIn));
        return new Term(result.type, zone -> {
                    Operation once = newOperation(zone);
                    Operation rest = result.newOperation(zone);
                    return (batch, idle) -> {
                        batch.share(key, once.evaluate(batch, idle));
                        return rest.evaluate(batch, idle);
                    };
                })
                .withZone(result.shownIn);
    }

    /** A conversion of this term that gives NULL where it would fail. A failure of this term itself still counts. */
    public Term attempt(UnaryOperator<Term> conversion) {
        return sharedBy(value -> {
            Term converted = conversion.apply(value);
            return new Term(converted.type, zone -> {
                Operation operation = converted.newOperation(zone);
                return (batch, idle) -> batch.leniently(operation, idle);
            });
        });
    }
}
