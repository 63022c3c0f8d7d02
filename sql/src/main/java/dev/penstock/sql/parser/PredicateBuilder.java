package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.grammar.StatementParser.BetweenContext;
import dev.penstock.sql.grammar.StatementParser.ComparisonContext;
import dev.penstock.sql.grammar.StatementParser.InContext;
import dev.penstock.sql.grammar.StatementParser.IsDistinctContext;
import dev.penstock.sql.grammar.StatementParser.IsNullContext;
import dev.penstock.sql.grammar.StatementParser.LikeContext;
import dev.penstock.sql.grammar.StatementParser.LikeManyContext;
import dev.penstock.sql.grammar.StatementParser.RegularExpressionContext;
import dev.penstock.sql.grammar.StatementParser.StringContext;
import dev.penstock.sql.grammar.StatementParserBaseVisitor;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Expression.Comparison;
import dev.penstock.sql.tree.SqlException;
import java.util.List;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Builds the predicate that follows an operand: a comparison, BETWEEN, IN, LIKE, RLIKE or IS. */
final class PredicateBuilder extends StatementParserBaseVisitor<Expression> {
    private final Expression tested;
    private final ExpressionBuilder expressions;
    private final QueryBuilder queries;

    PredicateBuilder(Expression tested, ExpressionBuilder expressions, QueryBuilder queries) {
        this.tested = tested;
        this.expressions = expressions;
        this.queries = queries;
    }

    @Override
    public Expression visitComparison(ComparisonContext context) {
        Comparison.Operator operator =
                Comparison.Operator.valueOf(SqlLexer.VOCABULARY.getSymbolicName(context.operator.getType()));
        Expression other = expressions.operand(context.value());
        if (tested instanceof Expression.Tuple tuple
                && (operator == Comparison.Operator.EQUAL || operator == Comparison.Operator.NOT_EQUAL)) {
            return operator == Comparison.Operator.EQUAL
                    ? equal(tuple, other)
                    : new Expression.Not(equal(tuple, other));
        }
        return new Comparison(operator, tested, other);
    }

    @Override
    public Expression visitBetween(BetweenContext context) {
        return negateIf(
                context.NOT(),
                new Expression.Between(tested, expressions.operand(context.low), expressions.operand(context.high)));
    }

    @Override
    public Expression visitIn(InContext context) {
        if (tested instanceof Expression.Tuple tuple && context.query() == null) {
            return negateIf(
                    context.NOT(),
                    new Expression.Or(DepthCounter.each(
                            expressions.operands(context.expressions()), candidate -> equal(tuple, candidate))));
        }
        return negateIf(
                context.NOT(),
                context.query() == null
                        ? new Expression.InList(tested, expressions.operands(context.expressions()))
                        : new Expression.InQuery(tested, queries.subquery(context.query())));
    }

    @Override
    public Expression visitLikeMany(LikeManyContext context) {
        if (context.NOT() != null) {
            // Databases disagree on whether NOT negates each pattern's test or the whole, so either guess could give
            // wrong rows.
            throw new SqlException(
                    "000002",
                    "0A000",
                    "NOT before LIKE ANY or LIKE ALL is not supported. For text that matches none of the patterns, write NOT (x LIKE ANY (...)).",
                    Terminals.position(context));
        }
        String escape = escape(context.string());
        List<Expression> tests = DepthCounter.each(
                expressions.operands(context.expressions()),
                pattern -> new Expression.Like(tested, pattern, escape, context.ILIKE() != null));
        return context.ALL() == null ? new Expression.Or(tests) : new Expression.And(tests);
    }

    @Override
    public Expression visitLike(LikeContext context) {
        String escape = escape(context.string());
        return negateIf(
                context.NOT(),
                new Expression.Like(tested, expressions.operand(context.value()), escape, context.ILIKE() != null));
    }

    @Override
    public Expression visitRegularExpression(RegularExpressionContext context) {
        return negateIf(
                context.NOT(),
                new Expression.Call(
                        "RLIKE", List.of(tested, expressions.operand(context.value())), Terminals.position(context)));
    }

    @Override
    public Expression visitIsNull(IsNullContext context) {
        return negateIf(context.NOT(), new Expression.IsNull(tested));
    }

    @Override
    public Expression visitIsDistinct(IsDistinctContext context) {
        return negateIf(
                context.NOT(),
                new Comparison(Comparison.Operator.DISTINCT_FROM, tested, expressions.operand(context.value())));
    }

    private static Expression negateIf(@Nullable TerminalNode not, Expression predicate) {
        return not == null ? predicate : new Expression.Not(predicate);
    }

    private static @Nullable String escape(@Nullable StringContext stated) {
        String escape = stated == null ? null : Terminals.string(stated);
        if (stated != null && escape != null && escape.length() != 1) {
            throw SqlException.invalid("ESCAPE takes exactly one character.", Terminals.position(stated));
        }
        return escape;
    }

    /** Two tuples are equal if each pair of their values is. */
    private static Expression equal(Expression.Tuple left, Expression other) {
        if (!(other instanceof Expression.Tuple right)
                || right.values().size() != left.values().size()) {
            throw SqlException.invalid(
                    "These " + left.values().size()
                            + " values can be compared only with as many in parentheses, or by IN with a subquery.",
                    left.position());
        }
        return new Expression.And(IntStream.range(0, left.values().size())
                .<Expression>mapToObj(index -> new Comparison(
                        Comparison.Operator.EQUAL,
                        left.values().get(index),
                        right.values().get(index)))
                .toList());
    }
}
