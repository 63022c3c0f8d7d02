package dev.penstock.sql.tree;

import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A scalar expression. Forms that mean the same share a node: {@code NOT IN} is a {@link Not} around an
 * {@link InList}, {@code DATE '2024-01-31'} is a {@link Cast}, and {@code EXTRACT} is a {@link Call} of DATE_PART.
 * The operator RLIKE and the literals {@code [...]} and <code>{...}</code> are calls of RLIKE, ARRAY_CONSTRUCT and
 * OBJECT_CONSTRUCT.
 */
public sealed interface Expression {
    record NullLiteral() implements Expression {}

    record BooleanLiteral(boolean value) implements Expression {}

    /** A minus sign written just before the digits is part of the value. */
    record NumberLiteral(BigDecimal value) implements Expression {}

    record TextLiteral(String value) implements Expression {}

    /** The text of an interval, such as {@code 1 day, 2 hours}. */
    record Interval(String text, Position position) implements Expression {}

    record Column(@Nullable Name table, String name, Position position) implements Expression {}

    /** {@code $1} or {@code t.$1}. The number is at least 1. */
    record Positional(@Nullable Name table, int number, Position position) implements Expression {}

    /** {@code v:a.b[0]['c']}. A subscript that is not a literal is a {@link Call} of GET instead. */
    record Path(Expression operand, List<Step> steps) implements Expression {
        public sealed interface Step {}

        public record Key(String name) implements Step {}

        /** A zero-based array index. */
        public record Index(int index) implements Step {}
    }

    /** The word DEFAULT as a whole value in VALUES. */
    record Default(Position position) implements Expression {}

    record Not(Expression operand) implements Expression {}

    record Negate(Expression operand) implements Expression {}

    /** The operands are a list so that a long chain is not a deep tree. */
    record And(List<Expression> operands) implements Expression {}

    record Or(List<Expression> operands) implements Expression {}

    record Binary(Binary.Operator operator, Expression left, Expression right) implements Expression {
        public enum Operator {
            ADD,
            SUBTRACT,
            MULTIPLY,
            DIVIDE,
            MODULO,
            CONCATENATE
        }
    }

    record Comparison(Comparison.Operator operator, Expression left, Expression right) implements Expression {
        public enum Operator {
            EQUAL,
            NOT_EQUAL,
            LESS,
            LESS_OR_EQUAL,
            GREATER,
            GREATER_OR_EQUAL,
            DISTINCT_FROM
        }
    }

    /** Two or more values in parentheses, as on the left of {@code (a, b) IN (SELECT ...)}. */
    record Tuple(List<Expression> values, Position position) implements Expression {}

    record IsNull(Expression operand) implements Expression {}

    record Between(Expression operand, Expression low, Expression high) implements Expression {}

    record InList(Expression operand, List<Expression> candidates) implements Expression {}

    record InQuery(Expression operand, Query query) implements Expression {}

    record Like(
            Expression operand,
            Expression pattern,
            @Nullable String escape,
            boolean ignoreCase) implements Expression {}

    record Exists(Query query) implements Expression {}

    record Subquery(Query query) implements Expression {}

    /** A CASE expression. With a subject ({@code CASE x WHEN ...}), each condition is a value to compare it to. */
    record Case(
            @Nullable Expression subject,
            List<When> branches,
            @Nullable Expression otherwise) implements Expression {
        public record When(Expression condition, Expression result) {}
    }

    /** A CAST, or if {@code lenient} a TRY_CAST, which returns NULL instead of failing. */
    record Cast(Expression operand, TypeName type, boolean lenient) implements Expression {}

    record Call(
            String function,
            List<Expression> arguments,
            Set<Modifier> modifiers,
            List<SortKey> withinGroup,
            @Nullable Window window,
            Position position)
            implements Expression {

        public Call(String function, List<Expression> arguments, Position position) {
            this(function, arguments, Set.of(), List.of(), null, position);
        }

        /** {@code STAR} is the asterisk of {@code COUNT(*)}. */
        public enum Modifier {
            STAR,
            DISTINCT,
            IGNORE_NULLS
        }
    }
}
