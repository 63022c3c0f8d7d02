package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.DATE;
import static dev.penstock.expressions.types.TypeRules.REAL;

import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.DuckDbTypes;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Decimal;
import dev.penstock.store.types.ColumnType.Real;
import dev.penstock.store.types.ColumnType.Whole;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The arithmetic operators, with Snowflake's scales for exact numbers. */
final class Arithmetic {
    /** A product or quotient has no more decimals than this, unless an operand has. */
    private static final int USUAL_MAX_SCALE = 12;

    /** A quotient has this many more decimals than its dividend. */
    private static final int QUOTIENT_DIGITS = 6;

    private Arithmetic() {}

    static void addTo(FunctionRegistry registry) {
        registry.defineOperator("+", 2, 2, call -> add(call.get(0), call.get(1), call.zone()));
        registry.defineOperator("-", 1, 2, call -> call.size() == 1 ? negate(call.get(0)) : subtract(call));
        registry.defineOperator("*", 2, 2, call -> multiply(call.number(0), call.number(1)));
        registry.defineOperator("/", 2, 2, call -> divide(call.number(0), call.number(1)));
        registry.define("MOD", 2, 2, call -> remainder(inCommonType(call.get(0), call.get(1))));
    }

    static Term negate(Term operand) {
        Term number = Coercions.number(operand);
        return unary(number, Math::negateExact, value -> -value, BigDecimal::negate)
                .withSql("- {0}");
    }

    /** A function whose result has the type of its numeric operand. */
    static Call unary(
            Term number, LongUnaryOperator wholes, DoubleUnaryOperator floats, UnaryOperator<BigDecimal> decimals) {
        List<Term> operand = List.of(number);
        if (number.type() instanceof Real) {
            return Calls.ofDouble(operand, row -> floats.applyAsDouble(row.real(0)));
        }
        return number.type() instanceof Whole
                ? Calls.ofLong(number.type(), operand, row -> wholes.applyAsLong(row.whole(0)))
                : Calls.map(number.type(), operand, row -> decimals.apply(row.decimal(0)));
    }

    static Term subtractNumbers(Term left, Term right) {
        return binary(inCommonType(left, right), Math::subtractExact, (a, b) -> a - b, BigDecimal::subtract)
                .withSql("{0} - {1}");
    }

    static Term divide(Term dividend, Term divisor) {
        if (!areExact(dividend, divisor)) {
            List<Term> floats = inCommonType(dividend, divisor);
            return Calls.ofDouble(
                            floats,
                            row -> row.real(0)
                                    / checkDivisor(row, row.real(1) == 0).real(1))
                    .withSql("{0} / {1}");
        }
        int dividendScale = TypeRules.scale(dividend.type());
        int scale = Math.max(dividendScale, Math.min(dividendScale + QUOTIENT_DIGITS, USUAL_MAX_SCALE));
        List<Term> operands = List.of(dividend, divisor);
        return Calls.map(TypeRules.decimal(scale), operands, row -> {
                    BigDecimal by = row.decimal(1);
                    return checkDivisor(row, by.signum() == 0).decimal(0).divide(by, scale, RoundingMode.HALF_UP);
                })
                .withSql(quotientSql(operands, scale));
    }

    /** DuckDB divides decimals as floats, so this divides their digits as integers, with one more digit to round by. */
    private static @Nullable String quotientSql(List<Term> operands, int scale) {
        int dividendScale = TypeRules.scale(operands.get(0).type());
        int shift = scale + 1 - dividendScale + TypeRules.scale(operands.get(1).type());
        int wholeDigits = TypeRules.MAX_PRECISION - 1 - shift - dividendScale;
        if (wholeDigits < 0) {
            return null;
        }
        String digits = "(" + unscaledSql(operands, 0) + " * '" + BigInteger.TEN.pow(shift) + "'::HUGEINT // "
                + unscaledSql(operands, 1) + ")::DECIMAL(38,0)";
        return Templates.unless(
                DuckDbTypes.withScale(digits, scale + 1, TypeRules.decimal(scale)),
                Templates.hasMoreDigits(operands, 0, wholeDigits));
    }

    private static String unscaledSql(List<Term> operands, int index) {
        String value = "{" + index + "}";
        return (TypeRules.scale(operands.get(index).type()) == 0 ? value : "replace(" + value + "::VARCHAR, '.', '')")
                + "::HUGEINT";
    }

    private static Term add(Term left, Term right, ZoneId zone) {
        if (isDate(left) || isDate(right)) {
            return isDate(left)
                    ? DateArithmetic.add(DatePart.DAY, right, left, zone)
                    : DateArithmetic.add(DatePart.DAY, left, right, zone);
        }
        return binary(inCommonType(left, right), Math::addExact, Double::sum, BigDecimal::add)
                .withSql("{0} + {1}");
    }

    private static Term subtract(Arguments call) {
        Term left = call.get(0);
        Term right = call.get(1);
        if (!isDate(left)) {
            return subtractNumbers(left, right);
        }
        return isDate(right)
                ? DateArithmetic.difference(DatePart.DAY, right, left, call.zone())
                : DateArithmetic.add(DatePart.DAY, negate(right), left, call.zone());
    }

    private static Term multiply(Term left, Term right) {
        int leftScale = TypeRules.scale(left.type());
        int rightScale = TypeRules.scale(right.type());
        int fullScale = leftScale + rightScale;
        if (!areExact(left, right) || fullScale == 0) {
            return binary(inCommonType(left, right), Math::multiplyExact, (a, b) -> a * b, BigDecimal::multiply)
                    .withSql("{0} * {1}");
        }
        ColumnType type =
                TypeRules.decimal(Math.min(fullScale, Math.max(USUAL_MAX_SCALE, Math.max(leftScale, rightScale))));
        Call product =
                Calls.map(type, List.of(left, right), row -> row.decimal(0).multiply(row.decimal(1)));
        if (fullScale >= TypeRules.MAX_PRECISION) {
            return product;
        }
        String sql = "{0}::DECIMAL(38," + leftScale + ") * {1}::DECIMAL(38," + rightScale + ")";
        // DuckDB must hold the product with all its decimals before it can round it.
        return product.withSql(
                fullScale == TypeRules.scale(type)
                        ? sql
                        : Templates.unless(
                                "(" + sql + ")::" + DuckDbTypes.name(type),
                                "abs({0}::DOUBLE * {1}::DOUBLE) >= 1e" + (TypeRules.MAX_PRECISION - 1 - fullScale)));
    }

    private static Term remainder(List<Term> operands) {
        ColumnType type = operands.get(0).type();
        if (type instanceof Real) {
            return Calls.ofDouble(
                            operands,
                            row -> row.real(0)
                                    % checkDivisor(row, row.real(1) == 0).real(1))
                    .withSql("{0} % {1}");
        }
        if (type instanceof Decimal) {
            return Calls.map(
                            type,
                            operands,
                            row -> checkDivisor(row, row.decimal(1).signum() == 0)
                                    .decimal(0)
                                    .remainder(row.decimal(1)))
                    .withSql("{0} % {1}");
        }
        // DuckDB reports an overflow for the lowest BIGINT modulo -1.
        return Calls.ofLong(
                        type,
                        operands,
                        row -> row.whole(0)
                                % checkDivisor(row, row.whole(1) == 0).whole(1))
                .withSql(Templates.unless("{0} % {1}", Templates.outside(operands, 1, 0, Long.MAX_VALUE)));
    }

    /** Returns the row, or fails it if its divisor is zero. */
    private static Row checkDivisor(Row row, boolean isZero) {
        if (isZero) {
            throw new BadValueException(
                    "100051", "22012", "Division by zero, of " + row.quoted(0) + ". Use DIV0, or NULLIF(divisor, 0).");
        }
        return row;
    }

    private static List<Term> inCommonType(Term left, Term right) {
        Term first = Coercions.number(left);
        Term second = Coercions.number(right);
        ColumnType type = TypeRules.widest(TypeRules.common(first.type(), second.type()));
        return List.of(Casts.cast(first, type), Casts.cast(second, type));
    }

    private static Call binary(
            List<Term> operands,
            LongBinaryOperator wholes,
            DoubleBinaryOperator floats,
            BinaryOperator<BigDecimal> decimals) {
        ColumnType type = operands.get(0).type();
        if (type instanceof Real) {
            return Calls.of(
                            REAL,
                            operands,
                            (row, result) ->
                                    ((FixedColumn) result).appendDouble(floats.applyAsDouble(row.real(0), row.real(1))))
                    .neverFailing();
        }
        return type instanceof Whole
                ? Calls.of(
                        type,
                        operands,
                        (row, result) ->
                                ((FixedColumn) result).appendLong(wholes.applyAsLong(row.whole(0), row.whole(1))))
                : Calls.map(type, operands, row -> decimals.apply(row.decimal(0), row.decimal(1)));
    }

    private static boolean areExact(Term left, Term right) {
        return TypeRules.isExact(left.type()) && TypeRules.isExact(right.type());
    }

    private static boolean isDate(Term term) {
        return term.type().equals(DATE);
    }
}
