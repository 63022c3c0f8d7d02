package dev.penstock.expressions.tree;

import static dev.penstock.expressions.types.TypeRules.BOOLEAN;
import static dev.penstock.expressions.types.TypeRules.REAL;
import static dev.penstock.expressions.types.TypeRules.UNTYPED;
import static dev.penstock.expressions.types.TypeRules.VARCHAR;

import dev.penstock.expressions.types.TypeRules;
import dev.penstock.expressions.types.Typed;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Decimal;
import dev.penstock.store.types.ColumnType.Whole;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node of the typed tree that the binder makes. Names are resolved and every coercion is an explicit {@link Call}, so
 * the back ends decide no types. A subexpression that is used twice is the same node in both places.
 */
public sealed interface Term extends Typed
        permits Term.Literal, Term.Input, Term.Let, Term.Aggregate, Term.Subquery, Call {

    /** A value that is known at bind time: a String, BigDecimal, Boolean or ZonedDateTime, or null. */
    record Literal(ColumnType type, @Nullable Object value) implements Term {}

    /** A column that the caller supplies, such as a field of a file or a column of a table. The caller picks the slot. */
    record Input(ColumnType type, int slot) implements Term {}

    /** Evaluates {@code value} once for every row, then {@code body}, which uses it several times. */
    record Let(Term value, Term body) implements Term {
        @Override
        public ColumnType type() {
            return body.type();
        }

        @Override
        public List<Term> arguments() {
            return List.of(value, body);
        }
    }

    /**
     * A call of an aggregate or window function. Only DuckDB can evaluate it.
     *
     * @param sql a template as in {@link Call#sql}, with the call's DISTINCT, ORDER BY and OVER clauses
     * @param arguments the function's arguments and the expressions of those clauses
     */
    record Aggregate(ColumnType type, String sql, List<Term> arguments, boolean isWindow) implements Term {
        /** The {@code sql} of GROUPING, which is no template: only the query knows how its keys are written. */
        public static final String GROUPING = "grouping";
    }

    /**
     * A scalar subquery, EXISTS or IN. Only DuckDB can evaluate it.
     *
     * @param operand the left side of IN
     * @param sql the finished SQL that follows the operand, or all of it if there is none
     * @param outerValues the columns and aliases of the enclosing query that the SQL refers to
     */
    record Subquery(
            ColumnType type,

            @Nullable Term operand,
            String sql,
            List<Term> outerValues,
            boolean isScalar,
            boolean isVolatile)
            implements Term {
        @Override
        public List<Term> arguments() {
            return Stream.concat(Stream.ofNullable(operand), outerValues.stream())
                    .toList();
        }

        // Two subqueries with the same text differ if they are volatile.
        @Override
        public boolean equals(@Nullable Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(this);
        }
    }

    /** The nodes directly below this one. */
    default List<Term> arguments() {
        return List.of();
    }

    /** Whether this node itself, whatever its arguments, may give another value each time, as RANDOM does. */
    default boolean isVolatile() {
        return false;
    }

    /** The value if this is a literal, and otherwise null. */
    default @Nullable Object literal() {
        return this instanceof Literal literal ? literal.value() : null;
    }

    /** Whether the value depends on no row and is the same each time. */
    default boolean isConstant() {
        if (this instanceof Let let) {
            return let.value().isConstant() && let.body().isConstant();
        }
        return this instanceof Literal;
    }

    /** Whether evaluating this node or one below it can raise an error for some row. */
    default boolean canFail() {
        return this instanceof Let let && (let.value().canFail() || let.body().canFail());
    }

    /** Builds a term that uses this one several times but evaluates it once. */
    default Term sharedBy(UnaryOperator<Term> body) {
        return this instanceof Literal || this instanceof Input ? body.apply(this) : new Let(this, body.apply(this));
    }

    /** A bare NULL, which has no type yet. */
    static Term untypedNull() {
        return new Literal(UNTYPED, null);
    }

    static Term bool(boolean value) {
        return new Literal(BOOLEAN, value);
    }

    static Term text(@Nullable String value) {
        return new Literal(VARCHAR, value);
    }

    static Term number(long value) {
        return number(BigDecimal.valueOf(value));
    }

    /** The number in the narrowest exact type, or as a FLOAT if none holds it. */
    static Term number(BigDecimal value) {
        int scale = Math.max(value.scale(), 0);
        long precision = Math.max((long) value.precision() - value.scale(), 0) + scale;
        if (precision > TypeRules.MAX_PRECISION) {
            return new Literal(REAL, value);
        }
        boolean whole = scale == 0 && value.toBigInteger().bitLength() < Long.SIZE;
        return new Literal(whole ? new Whole((int) precision) : new Decimal((int) precision, scale), value);
    }
}
