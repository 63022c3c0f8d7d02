package dev.penstock.expressions.functions.library;

import static dev.penstock.expressions.functions.terms.TypeRules.INT;

import dev.penstock.expressions.functions.terms.Choice;
import dev.penstock.expressions.functions.terms.Logic;
import dev.penstock.expressions.functions.terms.Rowwise;
import dev.penstock.expressions.functions.terms.Term;
import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Decimal;
import dev.penstock.store.types.ColumnType.Real;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** Functions of numbers. */
final class NumberFunctions {
    private static final Term ZERO = Term.number(0);

    private NumberFunctions() {}

    static void addTo(Library library) {
        library.define("ROUND", 1, 3, call -> round(call, mode(call)));
        library.define("CEIL", 1, 2, call -> round(call, RoundingMode.CEILING));
        library.define("FLOOR", 1, 2, call -> round(call, RoundingMode.FLOOR));
        library.define("TRUNC TRUNCATE", 1, 2, call -> round(call, RoundingMode.DOWN));
        library.define(
                "ABS",
                1,
                1,
                call -> call.number(0)
                        .sharedBy(value -> Choice.among(
                                List.of(Logic.compare(value, ZERO, order -> order < 0)),
                                List.of(Arithmetic.negate(value), value))));
        library.define(
                "DIV0",
                2,
                2,
                call -> call.number(0)
                        .sharedBy(dividend -> call.number(1)
                                .sharedBy(divisor -> Choice.among(
                                        List.of(Logic.and(List.of(
                                                Logic.equal(divisor, ZERO), Logic.not(Logic.isNull(dividend))))),
                                        List.of(ZERO, Arithmetic.divide(dividend, divisor))))));
        library.define("RANDOM", 0, 1, call -> {
            if (call.size() > 0) {
                throw SqlException.invalid(
                        "RANDOM takes no seed here, since rows are computed in no set order. Leave it out.");
            }
            return Rowwise.map(
                    INT, List.of(), row -> ThreadLocalRandom.current().nextLong());
        });
    }

    private static RoundingMode mode(Arguments call) {
        return switch (call.literalTextOr(2, "HALF_AWAY_FROM_ZERO").toUpperCase(Locale.ROOT)) {
            case "HALF_AWAY_FROM_ZERO" -> RoundingMode.HALF_UP;
            case "HALF_TO_EVEN" -> RoundingMode.HALF_EVEN;
            default -> throw call.wrong(2, "'HALF_AWAY_FROM_ZERO' or 'HALF_TO_EVEN'");
        };
    }

    private static Term round(Arguments call, RoundingMode mode) {
        Term value = call.number(0);
        int digits = call.literalNumberOr(1, -TypeRules.MAX_PRECISION, TypeRules.MAX_PRECISION, 0);
        ColumnType type = value.type() instanceof Decimal decimal
                ? TypeRules.decimal(Math.max(0, Math.min(digits, decimal.scale())))
                : TypeRules.widest(value.type());
        return Rowwise.map(type, List.of(value), row -> {
            if (type instanceof Real && !Double.isFinite(row.real(0))) {
                return row.real(0);
            }
            return row.decimal(0).setScale(digits, mode);
        });
    }
}
