package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.grammar.StatementParser.BetweenContext;
import dev.penstock.sql.grammar.StatementParser.ComparisonContext;
import dev.penstock.sql.grammar.StatementParser.InContext;
import dev.penstock.sql.grammar.StatementParser.IsDistinctContext;
import dev.penstock.sql.grammar.StatementParser.IsNullContext;
import dev.penstock.sql.grammar.StatementParser.LikeContext;
import dev.penstock.sql.grammar.StatementParser.RegularExpressionContext;
import dev.penstock.sql.grammar.StatementParserBaseVisitor;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Expression.Comparison;
import dev.penstock.sql.tree.SqlException;
import java.util.List;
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
        return new Comparison(operator, tested, expressions.operand(context.value()));
    }

    @Override
    public Expression visitBetween(BetweenContext context) {
        return negateIf(
                context.NOT(),
                new Expression.Between(tested, expressions.operand(context.low), expressions.operand(context.high)));
    }

    @Override
    public Expression visitIn(InContext context) {
        return negateIf(
                context.NOT(),
                context.query() == null
                        ? new Expression.InList(tested, expressions.operands(context.expressions()))
                        : new Expression.InQuery(tested, queries.subquery(context.query())));
    }

    @Override
    public Expression visitLike(LikeContext context) {
        String escape = context.string() == null ? null : Terminals.string(context.string());
        if (escape != null && escape.length() != 1) {
            throw SqlException.invalid("ESCAPE takes exactly one character.", Terminals.position(context.string()));
        }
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
}
