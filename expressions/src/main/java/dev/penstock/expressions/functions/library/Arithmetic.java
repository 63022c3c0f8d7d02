package dev.penstock.expressions.functions.library;

import static dev.penstock.expressions.functions.terms.TypeRules.DATE;
import static dev.penstock.expressions.functions.terms.TypeRules.REAL;

import dev.penstock.expressions.functions.terms.Casts;
import dev.penstock.expressions.functions.terms.Coercions;
import dev.penstock.expressions.functions.terms.Rowwise;
import dev.penstock.expressions.functions.terms.Term;
import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.expressions.text.BadValue;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Real;
import dev.penstock.store.types.ColumnType.Whole;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/** The arithmetic operators, with Snowflake's scales for exact numbers. */
final class Arithmetic {
    private static final int USUAL_MAX_SCALE = 12;
    private static final int QUOTIENT_DIGITS = 6;

    private Arithmetic() {}

    static void addTo(Library library) {
        library.define("+", 2, 2, call -> add(call.get(0), call.get(1)));
        library.define("-", 1, 2, call -> call.size() == 1 ? negate(call.get(0)) : subtract(call.get(0), call.get(1)));
        library.define("*", 2, 2, call -> multiply(call.number(0), call.number(1)));
        library.define("/", 2, 2, call -> divide(call.number(0), call.number(1)));
        library.define("% MOD", 2, 2, call -> guarded(call.number(0), call.number(1), Arithmetic::remainder));
    }

    static Term negate(Term operand) {
        return multiply(Coercions.number(operand), Term.number(-1));
    }

    static Term divide(Term dividend, Term divisor) {
        return guarded(dividend, divisor, Arithmetic::quotient);
    }

    private static Term quotient(Term dividend, Term divisor) {
        if (!areExact(dividend, divisor)) {
            return ofFloats(dividend, divisor, (a, b) -> a / b);
        }
        int dividendScale = TypeRules.scale(dividend.type());
        int scale = Math.max(dividendScale, Math.min(dividendScale + QUOTIENT_DIGITS, USUAL_MAX_SCALE));
        return Rowwise.map(
                TypeRules.decimal(scale),
                List.of(dividend, divisor),
                row -> row.decimal(0).divide(row.decimal(1), scale, RoundingMode.HALF_UP));
    }

    private static Term add(Term left, Term right) {
        if (isDate(left) || isDate(right)) {
            return isDate(left) ? DatePart.DAY.add(right, left) : DatePart.DAY.add(left, right);
        }
        return inCommonType(left, right, Math::addExact, Double::sum, BigDecimal::add);
    }

    private static Term subtract(Term left, Term right) {
        if (isDate(left)) {
            return isDate(right) ? DatePart.DAY.between(right, left) : DatePart.DAY.add(negate(right), left);
        }
        return inCommonType(left, right, Math::subtractExact, (a, b) -> a - b, BigDecimal::subtract);
    }

    private static Term multiply(Term left, Term right) {
        int leftScale = TypeRules.scale(left.type());
        int rightScale = TypeRules.scale(right.type());
        if (!areExact(left, right) || leftScale + rightScale == 0) {
            return inCommonType(left, right, Math::multiplyExact, (a, b) -> a * b, BigDecimal::multiply);
        }
        int scale = Math.min(leftScale + rightScale, Math.max(USUAL_MAX_SCALE, Math.max(leftScale, rightScale)));
        return Rowwise.map(
                TypeRules.decimal(scale),
                List.of(left, right),
                row -> row.decimal(0).multiply(row.decimal(1)));
    }

    private static Term inCommonType(
            Term left,
            Term right,
            LongBinaryOperator wholes,
            DoubleBinaryOperator floats,
            BinaryOperator<BigDecimal> decimals) {
        Term first = Coercions.number(left);
        Term second = Coercions.number(right);
        ColumnType type = TypeRules.widest(TypeRules.common(first.type(), second.type()));
        if (type instanceof Real) {
            return ofFloats(first, second, floats);
        }
        return type instanceof Whole
                ? Rowwise.of(
                        type,
                        List.of(first, second),
                        (row, result) ->
                                ((FixedColumn) result).appendLong(wholes.applyAsLong(row.whole(0), row.whole(1))))
                : Rowwise.map(type, List.of(first, second), row -> decimals.apply(row.decimal(0), row.decimal(1)));
    }

    private static Term ofFloats(Term left, Term right, DoubleBinaryOperator operator) {
        return Rowwise.of(
                REAL,
                List.of(Casts.cast(left, REAL), Casts.cast(right, REAL)),
                (row, result) -> ((FixedColumn) result).appendDouble(operator.applyAsDouble(row.real(0), row.real(1))));
    }

    /** Divides, once it is known that the divisor is not zero. Dividing NULL by zero is no fault. */
    private static Term guarded(Term dividend, Term divisor, BinaryOperator<Term> division) {
        if (divisor.literal() instanceof BigDecimal constant && constant.signum() != 0) {
            return division.apply(dividend, divisor);
        }
        return dividend.sharedBy(shared -> division.apply(
                shared,
                divisor.sharedBy(by ->
                        Rowwise.of(by.type(), List.of(shared, by, Coercions.condition(by)), (row, result) -> {
                            if (!row.bool(2)) {
                                throw new BadValue(
                                        "100051",
                                        "22012",
                                        "Division by zero, of " + row.quoted(0) + ". Use DIV0, or NULLIF(divisor, 0).");
                            }
                            row.copy(1, result);
                        }))));
    }

    private static Term remainder(Term dividend, Term divisor) {
        return inCommonType(dividend, divisor, (a, b) -> a % b, (a, b) -> a % b, BigDecimal::remainder);
    }

    private static boolean areExact(Term left, Term right) {
        return TypeRules.isExact(left.type()) && TypeRules.isExact(right.type());
    }

    private static boolean isDate(Term term) {
        return term.type().equals(DATE);
    }
}
