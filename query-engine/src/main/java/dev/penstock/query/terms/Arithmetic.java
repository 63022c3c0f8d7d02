package dev.penstock.query.terms;

import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;

/** The arithmetic operators, with Snowflake's scales for exact numbers. */
public final class Arithmetic {
    private static final int USUAL_MAX_SCALE = 12;
    private static final int QUOTIENT_DIGITS = 6;

    private Arithmetic() {}

    public static Term add(Term left, Term right) {
        if (isDate(left) || isDate(right)) {
            return isDate(left) ? Moments.add(DatePart.DAY, right, left) : Moments.add(DatePart.DAY, left, right);
        }
        return inCommonType("+", left, right);
    }

    public static Term subtract(Term left, Term right) {
        if (isDate(left) && isDate(right)) {
            return Moments.difference(DatePart.DAY, right, left);
        }
        return isDate(left) ? Moments.add(DatePart.DAY, negate(right), left) : inCommonType("-", left, right);
    }

    public static Term negate(Term operand) {
        Term number = Coercions.number(operand);
        return Term.of(number.type(), "- %s", number);
    }

    public static Term modulo(Term left, Term right) {
        return inCommonType("%", left, right);
    }

    public static Term multiply(Term left, Term right) {
        Term first = Coercions.number(left);
        Term second = Coercions.number(right);
        int firstScale = TypeRules.scale(first.type());
        int secondScale = TypeRules.scale(second.type());
        if (!areExact(first, second) || firstScale + secondScale == 0) {
            return inCommonType("*", first, second);
        }
        if (firstScale + secondScale >= TypeRules.MAX_PRECISION) {
            throw SqlException.invalid("The product of " + first.type() + " and " + second.type()
                    + " has too many decimals. Cast a factor to fewer, or to FLOAT.");
        }
        Term product = Term.of(
                TypeRules.decimal(firstScale + secondScale),
                "%s * %s",
                Casts.cast(first, TypeRules.decimal(firstScale)),
                Casts.cast(second, TypeRules.decimal(secondScale)));
        int maxScale = Math.max(USUAL_MAX_SCALE, Math.max(firstScale, secondScale));
        return Casts.cast(product, TypeRules.decimal(Math.min(firstScale + secondScale, maxScale)));
    }

    /** DuckDB divides decimals as floats, so their digits are divided as integers, with one more to round by. */
    public static Term divide(Term left, Term right) {
        Term dividend = Coercions.number(left);
        Term divisor = Coercions.number(right);
        if (!areExact(dividend, divisor)) {
            return inCommonType("/", dividend, divisor);
        }
        int dividendScale = TypeRules.scale(dividend.type());
        int scale = Math.max(dividendScale, Math.min(dividendScale + QUOTIENT_DIGITS, USUAL_MAX_SCALE));
        BigInteger shift = BigInteger.TEN.pow(scale + 1 - dividendScale + TypeRules.scale(divisor.type()));
        Term digits = Term.of(
                TypeRules.decimal(0),
                "(%s * '%s'::HUGEINT // %s)::DECIMAL(38,0)",
                unscaled(dividend),
                shift,
                unscaled(divisor));
        return scaled(digits, scale + 1, TypeRules.decimal(scale));
    }

    /** Puts a decimal point into a decimal of scale 0. */
    public static Term scaled(Term digits, int scale, ColumnType target) {
        return Term.of(
                target,
                "(%s * %s)::%s",
                digits,
                Term.number(BigDecimal.ONE.movePointLeft(scale)),
                Term.carrier(target));
    }

    private static String unscaled(Term exact) {
        return (TypeRules.scale(exact.type()) == 0 ? exact.sql() : "replace(" + exact + "::VARCHAR, '.', '')")
                + "::HUGEINT";
    }

    private static Term inCommonType(String operator, Term left, Term right) {
        Term first = Coercions.number(left);
        Term second = Coercions.number(right);
        ColumnType type = TypeRules.widest(TypeRules.common(first.type(), second.type()));
        return Term.of(type, "%s %s %s", Casts.cast(first, type), operator, Casts.cast(second, type));
    }

    private static boolean areExact(Term left, Term right) {
        return TypeRules.isExact(left.type()) && TypeRules.isExact(right.type());
    }

    private static boolean isDate(Term term) {
        return term.type().equals(TypeRules.DATE);
    }
}
