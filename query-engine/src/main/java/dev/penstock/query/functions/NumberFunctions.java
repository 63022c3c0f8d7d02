package dev.penstock.query.functions;

import static dev.penstock.query.functions.Registry.Parameter.REAL;
import static dev.penstock.query.functions.Registry.Parameter.WHOLE;
import static dev.penstock.store.types.ColumnType.Whole.INT;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.query.terms.Arithmetic;
import dev.penstock.query.terms.Casts;
import dev.penstock.query.terms.Choices;
import dev.penstock.query.terms.Term;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;

/** Functions of numbers. */
final class NumberFunctions {
    private NumberFunctions() {}

    static void addTo(Registry registry) {
        registry.scalar("ABS", 1, 1, call -> Term.of(call.number(0).type(), "abs(%s)", call.number(0)));
        registry.scalar("SIGN", 1, 1, call -> Term.of(INT, "sign(%s)::BIGINT", call.number(0)));
        registry.scalar("MOD", 2, 2, call -> Arithmetic.modulo(call.get(0), call.get(1)));
        registry.scalar("DIV0", 2, 2, call -> quotientOrZero(call, "%s = 0"));
        registry.scalar("DIV0NULL", 2, 2, call -> quotientOrZero(call, "coalesce(%s, 0) = 0"));
        registry.scalar("ROUND", 1, 2, ofExact(call -> toDigits("round", call)));
        registry.scalar("TRUNC TRUNCATE", 1, 2, ofExact(call -> toDigits("trunc", call)));
        for (String name : List.of("CEIL", "FLOOR")) {
            registry.scalar(name, 1, 1, call -> toWhole(name, call.number(0)));
        }
        for (String name : List.of(
                "SQRT", "CBRT", "EXP", "LN", "SIN", "COS", "TAN", "ASIN", "ACOS", "ATAN", "DEGREES", "RADIANS")) {
            registry.template(name, TypeRules.REAL, name + "(%s)", REAL);
        }
        registry.template("SQUARE", TypeRules.REAL, "pow(%s, 2)", REAL);
        registry.template("POW POWER", TypeRules.REAL, "pow(%s, %s)", REAL, REAL);
        registry.template("LOG", TypeRules.REAL, "log(%s, %s)", REAL, REAL);
        registry.template("ATAN2", TypeRules.REAL, "atan2(%s, %s)", REAL, REAL);
        registry.template("PI", TypeRules.REAL, "pi()");
        registry.template("BITAND", INT, "%s & %s", WHOLE, WHOLE);
        registry.template("BITOR", INT, "%s | %s", WHOLE, WHOLE);
        registry.template("BITXOR", INT, "xor(%s, %s)", WHOLE, WHOLE);
    }

    /** DuckDB rounds a float by its binary value, and COPY by the digits that it shows. */
    private static Function<Arguments, Term> ofExact(Function<Arguments, Term> spelling) {
        return call -> TypeRules.isExact(call.number(0).type()) ? spelling.apply(call) : call.byKernel();
    }

    private static Term quotientOrZero(Arguments call, String test) {
        Term undefined = Term.of(TypeRules.BOOLEAN, test + " AND %s IS NOT NULL", call.number(1), call.number(0));
        return Choices.firstOf(
                List.of(undefined), List.of(Term.number(BigDecimal.ZERO)), Arithmetic.divide(call.get(0), call.get(1)));
    }

    private static Term toDigits(String function, Arguments call) {
        Term value = Casts.cast(call.number(0), TypeRules.widest(call.number(0).type()));
        int digits = call.size() == 2
                ? call.literalNumber(1, -TypeRules.MAX_PRECISION, TypeRules.MAX_PRECISION)
                        .intValue()
                : 0;
        ColumnType type = value.type() instanceof ColumnType.Decimal decimal
                ? TypeRules.decimal(Math.max(0, Math.min(digits, decimal.scale())))
                : value.type();
        return Term.of(type, "%s(%s, %d)::%s", function, value, digits, Term.carrier(type));
    }

    private static Term toWhole(String function, Term value) {
        if (value.type() instanceof ColumnType.Whole) {
            return value;
        }
        ColumnType type = TypeRules.isExact(value.type()) ? TypeRules.decimal(0) : TypeRules.REAL;
        return Term.of(type, "%s(%s)::%s", function, value, Term.carrier(type));
    }
}
