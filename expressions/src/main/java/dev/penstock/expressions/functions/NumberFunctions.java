package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.INT;

import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.DuckDbTypes;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Decimal;
import dev.penstock.store.types.ColumnType.Real;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Functions of numbers that keep exact numbers exact. */
final class NumberFunctions {
    private static final Term ZERO = Term.number(0);

    private NumberFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define("ROUND", 1, 3, call -> round(call, mode(call)));
        registry.define("CEIL", 1, 2, call -> round(call, RoundingMode.CEILING));
        registry.define("FLOOR", 1, 2, call -> round(call, RoundingMode.FLOOR));
        registry.define("TRUNC TRUNCATE", 1, 2, call -> round(call, RoundingMode.DOWN));
        registry.define(
                "ABS",
                1,
                1,
                call -> Arithmetic.unary(call.number(0), Math::absExact, Math::abs, BigDecimal::abs)
                        .withSql("abs({0})"));
        registry.define("SIGN", 1, 1, call -> sign(call.number(0)));
        registry.define("DIV0", 2, 2, call -> quotientOrZero(call, call.number(1)));
        registry.define(
                "DIV0NULL", 2, 2, call -> quotientOrZero(call, call.choose(List.of(), List.of(call.number(1), ZERO))));
        bitwise(registry, "BITAND", (a, b) -> a & b, "{0} & {1}");
        bitwise(registry, "BITOR", (a, b) -> a | b, "{0} | {1}");
        bitwise(registry, "BITXOR", (a, b) -> a ^ b, "xor({0}, {1})");
    }

    private static void bitwise(FunctionRegistry registry, String name, LongBinaryOperator operator, String sql) {
        registry.define(
                name,
                2,
                2,
                call -> Calls.ofLong(
                                INT,
                                List.of(call.whole(0), call.whole(1)),
                                row -> operator.applyAsLong(row.whole(0), row.whole(1)))
                        .withSql(sql)
                        .neverFailing());
    }

    private static Term sign(Term number) {
        boolean isFloat = number.type() instanceof Real;
        return Calls.ofLong(
                        INT,
                        List.of(number),
                        row -> isFloat
                                ? (long) Math.signum(row.real(0))
                                : row.decimal(0).signum())
                .withSql("sign({0})::BIGINT")
                .neverFailing();
    }

    private static Term quotientOrZero(Arguments call, Term divisor) {
        return call.number(0)
                .sharedBy(dividend -> divisor.sharedBy(by -> call.choose(
                        List.of(Logic.and(
                                List.of(Comparisons.equal(by, ZERO, call.zone()), Logic.not(Logic.isNull(dividend))))),
                        List.of(ZERO, Arithmetic.divide(dividend, by)))));
    }

    private static RoundingMode mode(Arguments call) {
        return switch (call.literalTextOr(2, "HALF_AWAY_FROM_ZERO").toUpperCase(Locale.ROOT)) {
            case "HALF_AWAY_FROM_ZERO" -> RoundingMode.HALF_UP;
            case "HALF_TO_EVEN" -> RoundingMode.HALF_EVEN;
            default -> throw call.wrong(2, "'HALF_AWAY_FROM_ZERO' or 'HALF_TO_EVEN'");
        };
    }

    private static Term round(Arguments call, RoundingMode mode) {
        Term number = call.number(0);
        Term value = Casts.cast(number, TypeRules.widest(number.type()));
        int digits = call.literalNumberOr(1, -TypeRules.MAX_PRECISION, TypeRules.MAX_PRECISION, 0);
        if (TypeRules.isExact(value.type()) && digits >= TypeRules.scale(value.type())) {
            return value;
        }
        ColumnType type = value.type() instanceof Decimal ? TypeRules.decimal(Math.max(0, digits)) : value.type();
        return Calls.map(
                        type,
                        List.of(value),
                        row -> type instanceof Real && !Double.isFinite(row.real(0))
                                ? (Number) row.real(0)
                                : row.decimal(0).setScale(digits, mode))
                .withSql(roundSql(value, digits, mode, type));
    }

    private static @Nullable String roundSql(Term value, int digits, RoundingMode mode, ColumnType type) {
        String function = switch (mode) {
            case HALF_UP -> "round";
            case DOWN -> "trunc";
            case CEILING -> "ceil";
            case FLOOR -> "floor";
            default -> null;
        };
        if (function == null) {
            return null;
        }
        if (digits == 0) {
            // Adding zero turns -0.0 into 0.0.
            return function + (type instanceof Real ? "({0}) + 0::DOUBLE" : "({0})::" + DuckDbTypes.name(type));
        }
        // DuckDB rounds a float by its binary value, and the kernel by the digits that it shows.
        if (type instanceof Real || mode == RoundingMode.CEILING || mode == RoundingMode.FLOOR) {
            return null;
        }
        int safeDigits = TypeRules.precision(value.type()) - TypeRules.scale(value.type()) - 2;
        return Templates.unless(
                function + "({0}, " + digits + ")::" + DuckDbTypes.name(type),
                digits > 0 ? null : Templates.hasMoreDigits(List.of(value), 0, safeDigits));
    }
}
