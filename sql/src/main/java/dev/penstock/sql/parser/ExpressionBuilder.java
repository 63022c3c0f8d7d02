package dev.penstock.sql.parser;

import static dev.penstock.sql.parser.DepthCounter.each;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.grammar.StatementParser.ArrayLiteralContext;
import dev.penstock.sql.grammar.StatementParser.BinaryContext;
import dev.penstock.sql.grammar.StatementParser.BinaryLiteralContext;
import dev.penstock.sql.grammar.StatementParser.BooleanLiteralContext;
import dev.penstock.sql.grammar.StatementParser.BoundValueContext;
import dev.penstock.sql.grammar.StatementParser.CallContext;
import dev.penstock.sql.grammar.StatementParser.CaseOfContext;
import dev.penstock.sql.grammar.StatementParser.CastContext;
import dev.penstock.sql.grammar.StatementParser.ClockContext;
import dev.penstock.sql.grammar.StatementParser.ColumnContext;
import dev.penstock.sql.grammar.StatementParser.ConjunctionContext;
import dev.penstock.sql.grammar.StatementParser.DisjunctionContext;
import dev.penstock.sql.grammar.StatementParser.ExistsContext;
import dev.penstock.sql.grammar.StatementParser.ExpressionContext;
import dev.penstock.sql.grammar.StatementParser.ExpressionsContext;
import dev.penstock.sql.grammar.StatementParser.ExtractContext;
import dev.penstock.sql.grammar.StatementParser.IdentifierContext;
import dev.penstock.sql.grammar.StatementParser.IntervalContext;
import dev.penstock.sql.grammar.StatementParser.MemberContext;
import dev.penstock.sql.grammar.StatementParser.NegationContext;
import dev.penstock.sql.grammar.StatementParser.NullLiteralContext;
import dev.penstock.sql.grammar.StatementParser.NumberLiteralContext;
import dev.penstock.sql.grammar.StatementParser.ObjectLiteralContext;
import dev.penstock.sql.grammar.StatementParser.ParenthesizedContext;
import dev.penstock.sql.grammar.StatementParser.PathContext;
import dev.penstock.sql.grammar.StatementParser.PositionInContext;
import dev.penstock.sql.grammar.StatementParser.PositionalContext;
import dev.penstock.sql.grammar.StatementParser.ShortCastContext;
import dev.penstock.sql.grammar.StatementParser.SignedContext;
import dev.penstock.sql.grammar.StatementParser.SubqueryContext;
import dev.penstock.sql.grammar.StatementParser.TestContext;
import dev.penstock.sql.grammar.StatementParser.TextLiteralContext;
import dev.penstock.sql.grammar.StatementParser.TypedLiteralContext;
import dev.penstock.sql.grammar.StatementParserBaseVisitor;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Expression.Binary;
import dev.penstock.sql.tree.Expression.Call;
import dev.penstock.sql.tree.Expression.Case;
import dev.penstock.sql.tree.Expression.Cast;
import dev.penstock.sql.tree.Expression.NumberLiteral;
import dev.penstock.sql.tree.Expression.TextLiteral;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.TypeName;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds the syntax tree of an expression from its ANTLR parse tree. */
final class ExpressionBuilder extends StatementParserBaseVisitor<Expression> {
    private static final int MAX_NUMBER_CHARACTERS = 1000;

    private final QueryBuilder queries;
    private final DepthCounter depthCounter;

    ExpressionBuilder(QueryBuilder queries, DepthCounter depthCounter) {
        this.queries = queries;
        this.depthCounter = depthCounter;
    }

    @Nullable
    Expression optional(@Nullable ParserRuleContext context) {
        return context == null ? null : visit(context);
    }

    List<Expression> list(@Nullable ExpressionsContext context) {
        return context == null ? List.of() : each(context.expression(), this::visit);
    }

    /** Builds a child expression, counting it against the nesting limit. */
    Expression operand(ParserRuleContext context) {
        return depthCounter.descend(1, context, () -> context.accept(this));
    }

    List<Expression> operands(@Nullable ExpressionsContext context) {
        return context == null ? List.of() : depthCounter.descend(1, context, () -> list(context));
    }

    @Override
    public Expression visitTest(TestContext context) {
        if (context.predicate() == null) {
            return context.value().accept(this);
        }
        return context.predicate().accept(new PredicateBuilder(operand(context.value()), this, queries));
    }

    @Override
    public Expression visitNegation(NegationContext context) {
        return new Expression.Not(operand(context.expression()));
    }

    @Override
    public Expression visitConjunction(ConjunctionContext context) {
        return new Expression.And(chain(context));
    }

    @Override
    public Expression visitDisjunction(DisjunctionContext context) {
        return new Expression.Or(chain(context));
    }

    /** Flattens {@code a AND b AND c} (or a chain of ORs), which the parser nests to the left, into a list. */
    private List<Expression> chain(ExpressionContext last) {
        Deque<ExpressionContext> operands = new ArrayDeque<>();
        ExpressionContext link = last;
        for (; link.getClass() == last.getClass(); link = link.getRuleContext(ExpressionContext.class, 0)) {
            operands.addFirst(link.getRuleContext(ExpressionContext.class, 1));
        }
        operands.addFirst(link);
        return each(operands, this::operand);
    }

    @Override
    public Expression visitShortCast(ShortCastContext context) {
        return new Cast(operand(context.value()), Terminals.typeName(context.typeName()), false);
    }

    @Override
    public Expression visitSigned(SignedContext context) {
        Expression operand = operand(context.value());
        if (context.operator.getType() == SqlLexer.PLUS) {
            return operand;
        }
        return operand instanceof NumberLiteral number
                ? new NumberLiteral(number.value().negate())
                : new Expression.Negate(operand);
    }

    @Override
    public Expression visitBinary(BinaryContext context) {
        Binary.Operator operator = switch (context.operator.getType()) {
            case SqlLexer.PLUS -> Binary.Operator.ADD;
            case SqlLexer.DASH -> Binary.Operator.SUBTRACT;
            case SqlLexer.STAR -> Binary.Operator.MULTIPLY;
            case SqlLexer.SLASH -> Binary.Operator.DIVIDE;
            case SqlLexer.PERCENT -> Binary.Operator.MODULO;
            default -> Binary.Operator.CONCATENATE;
        };
        return new Binary(operator, operand(context.left), operand(context.right));
    }

    @Override
    public Expression visitNullLiteral(NullLiteralContext context) {
        return new Expression.NullLiteral();
    }

    @Override
    public Expression visitBooleanLiteral(BooleanLiteralContext context) {
        return new Expression.BooleanLiteral(context.TRUE() != null);
    }

    @Override
    public Expression visitNumberLiteral(NumberLiteralContext context) {
        String digits = context.getText();
        if (digits.length() > MAX_NUMBER_CHARACTERS
                || digits.matches(".*[eE][+-]?[0-9]{4,}")
                || Double.isInfinite(Double.parseDouble(digits))) {
            throw SqlException.invalid("The number is out of range.", Terminals.position(context));
        }
        return new NumberLiteral(new BigDecimal(digits));
    }

    @Override
    public Expression visitTextLiteral(TextLiteralContext context) {
        return new TextLiteral(Terminals.string(context.string()));
    }

    @Override
    public Expression visitBinaryLiteral(BinaryLiteralContext context) {
        String text = context.getText();
        return typed("BINARY", text.substring(2, text.length() - 1), context);
    }

    @Override
    public Expression visitBoundValue(BoundValueContext context) {
        return Terminals.boundValue(context.placeholder());
    }

    @Override
    public Expression visitTypedLiteral(TypedLiteralContext context) {
        return typed(Terminals.upperCase(context.type), Terminals.string(context.string()), context);
    }

    private static Expression typed(String type, String text, ParserRuleContext context) {
        return new Cast(new TextLiteral(text), new TypeName(type, List.of(), Terminals.position(context)), false);
    }

    @Override
    public Expression visitInterval(IntervalContext context) {
        String unit =
                context.TIME_UNIT() == null ? "" : " " + context.TIME_UNIT().getText();
        return new Expression.Interval(Terminals.string(context.string()) + unit, Terminals.position(context));
    }

    @Override
    public Expression visitCaseOf(CaseOfContext context) {
        return depthCounter.descend(
                1,
                context,
                () -> new Case(
                        optional(context.subject),
                        each(context.when(), when -> new Case.When(visit(when.condition), visit(when.result))),
                        optional(context.otherwise)));
    }

    @Override
    public Expression visitCast(CastContext context) {
        return new Cast(
                operand(context.expression()), Terminals.typeName(context.typeName()), context.TRY_CAST() != null);
    }

    @Override
    public Expression visitExtract(ExtractContext context) {
        String part = context.string() == null
                ? Terminals.identifier(context.identifier())
                : Terminals.string(context.string());
        return new Call(
                "DATE_PART",
                List.of(new TextLiteral(part), operand(context.expression())),
                Terminals.position(context));
    }

    @Override
    public Expression visitPositionIn(PositionInContext context) {
        return new Call(
                "POSITION", List.of(operand(context.value(0)), operand(context.value(1))), Terminals.position(context));
    }

    @Override
    public Expression visitClock(ClockContext context) {
        return new Call(
                Terminals.upperCase(context.getStart()), operands(context.expressions()), Terminals.position(context));
    }

    @Override
    public Expression visitExists(ExistsContext context) {
        return new Expression.Exists(queries.subquery(context.query()));
    }

    @Override
    public Expression visitSubquery(SubqueryContext context) {
        return new Expression.Subquery(queries.subquery(context.query()));
    }

    @Override
    public Expression visitParenthesized(ParenthesizedContext context) {
        return context.expression().size() == 1
                ? context.expression(0).accept(this)
                : new Expression.Tuple(each(context.expression(), this::operand), Terminals.position(context));
    }

    @Override
    public Expression visitCall(CallContext context) {
        return depthCounter.descend(1, context, () -> new CallBuilder(this, queries).call(context));
    }

    @Override
    public Expression visitPath(PathContext context) {
        return depthCounter.descend(context.pathStep().size(), context, () -> new PathBuilder(this).path(context));
    }

    @Override
    public Expression visitArrayLiteral(ArrayLiteralContext context) {
        return new Call("ARRAY_CONSTRUCT", operands(context.expressions()), Terminals.position(context));
    }

    @Override
    public Expression visitObjectLiteral(ObjectLiteralContext context) {
        List<Expression> arguments = new ArrayList<>();
        for (MemberContext member : context.member()) {
            arguments.add(new TextLiteral(Terminals.string(member.string())));
            arguments.add(operand(member.expression()));
        }
        return new Call("OBJECT_CONSTRUCT", List.copyOf(arguments), Terminals.position(context));
    }

    @Override
    public Expression visitPositional(PositionalContext context) {
        String digits = context.POSITIONAL().getText().substring(1);
        int number = digits.matches("[0-9]{1,9}") ? Integer.parseInt(digits) : 0;
        StatementLimits.checkColumnNumber(number, context.getStop());
        return new Expression.Positional(
                context.identifier().isEmpty() ? null : Terminals.name(context.identifier()),
                number,
                Terminals.position(context));
    }

    @Override
    public Expression visitColumn(ColumnContext context) {
        List<IdentifierContext> parts = context.identifier();
        int last = parts.size() - 1;
        return new Expression.Column(
                last == 0 ? null : Terminals.name(parts.subList(0, last)),
                Terminals.identifier(parts.get(last)),
                Terminals.position(context));
    }
}
