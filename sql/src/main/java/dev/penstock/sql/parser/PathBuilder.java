package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.grammar.StatementParser.PathContext;
import dev.penstock.sql.grammar.StatementParser.PathKeyContext;
import dev.penstock.sql.grammar.StatementParser.PathStepContext;
import dev.penstock.sql.grammar.StatementParser.SubscriptContext;
import dev.penstock.sql.tree.Expression;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Builds the syntax tree of a path into a semi-structured value, such as {@code v:a.b[0]}. */
record PathBuilder(ExpressionBuilder expressions) {
    Expression path(PathContext context) {
        Expression path = step(expressions.operand(context.value()), context.pathKey(), context.subscript());
        for (PathStepContext next : context.pathStep()) {
            path = step(path, next.pathKey(), next.subscript());
        }
        return path;
    }

    private Expression step(Expression operand, @Nullable PathKeyContext key, SubscriptContext subscript) {
        if (key != null) {
            Token word = key.getStart();
            return extend(
                    operand,
                    new Expression.Path.Key(
                            word.getType() == SqlLexer.QUOTED_WORD ? Terminals.unquote(word) : word.getText()));
        }
        Expression selector = expressions.operand(subscript.expression());
        if (selector instanceof Expression.TextLiteral text) {
            return extend(operand, new Expression.Path.Key(text.value()));
        }
        if (selector instanceof Expression.NumberLiteral number
                && number.value().toString().matches("[0-9]{1,9}")) {
            return extend(operand, new Expression.Path.Index(number.value().intValue()));
        }
        return new Expression.Call("GET", List.of(operand, selector), Terminals.position(subscript));
    }

    private static Expression extend(Expression operand, Expression.Path.Step step) {
        return operand instanceof Expression.Path path
                ? new Expression.Path(
                        path.operand(),
                        Stream.concat(path.steps().stream(), Stream.of(step)).toList())
                : new Expression.Path(operand, List.of(step));
    }
}
