package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.REAL;

import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;

/** Functions whose arguments and results are FLOATs. Most have no SQL, because DuckDB's differ in the last bit. */
final class FloatFunctions {
    private FloatFunctions() {}

    static void addTo(FunctionRegistry registry) {
        registry.define("PI", 0, 0, call -> new Term.Literal(REAL, BigDecimal.valueOf(Math.PI)));
        registry.define(
                "SQUARE", 1, 1, call -> total(call, value -> value * value).withSql("{0} * {0}"));
        registry.define(
                "SQRT",
                1,
                1,
                call -> partial(
                                call,
                                Math::sqrt,
                                value -> value < 0,
                                "is out of range: there is no square root of a negative number.")
                        .withSql(Templates.unless("sqrt({0})", "{0} < 0")));
        registry.define("CBRT", 1, 1, call -> total(call, Math::cbrt));
        registry.define("EXP", 1, 1, call -> total(call, Math::exp));
        registry.define("LN", 1, 1, call -> Calls.ofDouble(reals(call), row -> logarithm(row, 0, Math::log)));
        registry.define(
                "LOG",
                2,
                2,
                call -> Calls.ofDouble(reals(call), row -> {
                    if (row.real(0) == 1) {
                        throw row.refuse(0, "is no base for a logarithm. Use another.");
                    }
                    return logarithm(row, 1, Math::log10) / logarithm(row, 0, Math::log10);
                }));
        registry.define(
                "POW POWER", 2, 2, call -> Calls.ofDouble(reals(call), row -> Math.pow(row.real(0), row.real(1))));
        registry.define("DEGREES", 1, 1, call -> total(call, Math::toDegrees));
        registry.define("RADIANS", 1, 1, call -> total(call, Math::toRadians));
        registry.define("ATAN", 1, 1, call -> total(call, Math::atan));
        registry.define(
                "ATAN2", 2, 2, call -> Calls.ofDouble(reals(call), row -> Math.atan2(row.real(0), row.real(1))));
        Map.<String, DoubleUnaryOperator>of("SIN", Math::sin, "COS", Math::cos, "TAN", Math::tan)
                .forEach((name, function) -> registry.define(
                        name,
                        1,
                        1,
                        call -> partial(call, function, Double::isInfinite, "is no angle. Use a finite number.")));
        Map.<String, DoubleUnaryOperator>of("ASIN", Math::asin, "ACOS", Math::acos)
                .forEach((name, function) -> registry.define(
                        name,
                        1,
                        1,
                        call -> partial(
                                call,
                                function,
                                value -> Math.abs(value) > 1,
                                "is out of range for " + name + ". Use a number from -1 to 1.")));
    }

    private static List<Term> reals(Arguments call) {
        return call.all().stream().map(Coercions::real).toList();
    }

    /** A function that is defined for every FLOAT. */
    private static Call total(Arguments call, DoubleUnaryOperator function) {
        return Calls.ofDouble(reals(call), row -> function.applyAsDouble(row.real(0)))
                .neverFailing();
    }

    /** A function that refuses the values for which it is undefined. */
    private static Call partial(
            Arguments call, DoubleUnaryOperator function, DoublePredicate isUndefined, String causeAndFix) {
        return Calls.ofDouble(reals(call), row -> {
            if (isUndefined.test(row.real(0))) {
                throw row.refuse(0, causeAndFix);
            }
            return function.applyAsDouble(row.real(0));
        });
    }

    private static double logarithm(Row row, int argument, DoubleUnaryOperator function) {
        if (row.real(argument) <= 0) {
            throw row.refuse(argument, "has no logarithm. Use a number above zero.");
        }
        return function.applyAsDouble(row.real(argument));
    }
}
