package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.StatementParser.AlterViewContext;
import dev.penstock.sql.grammar.StatementParser.CommentOnColumnContext;
import dev.penstock.sql.grammar.StatementParser.CreateViewContext;
import dev.penstock.sql.grammar.StatementParser.IdentifierContext;
import dev.penstock.sql.grammar.StatementParser.SequenceClauseContext;
import dev.penstock.sql.grammar.StatementParser.SetVariablesContext;
import dev.penstock.sql.grammar.StatementParser.VariableNamesContext;
import dev.penstock.sql.tree.CreateMode;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.ObjectKind;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.OptionValue;
import dev.penstock.sql.tree.Persistence;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.Query;
import dev.penstock.sql.tree.QueryBody;
import dev.penstock.sql.tree.Statement;
import java.util.List;

/** Builds the syntax trees of the statements about views, sequences, comments and session variables. */
final class ObjectStatementBuilder {
    private ObjectStatementBuilder() {}

    static Statement createView(CreateViewContext context, CreateMode mode, Persistence persistence) {
        return new Statement.CreateView(
                mode,
                persistence,
                Terminals.name(context.newName().name()),
                context.create().SECURE() != null,
                DepthCounter.each(
                        context.viewColumn(),
                        column -> new Statement.CreateView.Column(
                                Terminals.identifier(column.identifier()),
                                column.string() == null ? "" : Terminals.string(column.string()))),
                OptionBuilder.options(context.option()),
                new QueryBuilder().query(context.query()),
                Terminals.source(context.query()));
    }

    static Statement alterView(AlterViewContext context) {
        Position position = Terminals.position(context.getStop());
        List<Option> options = OptionBuilder.options(context.option());
        if (context.SECURE() != null) {
            options = List.of(OptionBuilder.flag("SECURE", context.SET() != null, position));
        } else if (context.COMMENT() != null) {
            options = List.of(new Option("COMMENT", new OptionValue.Text(""), position));
        }
        return new Statement.AlterView(
                Terminals.name(context.oldName().name()), context.oldName().EXISTS() != null, options);
    }

    /** Gives a sequence's clauses as the options START, INCREMENT, ORDER and COMMENT. */
    static List<Option> sequenceOptions(List<SequenceClauseContext> clauses) {
        return DepthCounter.each(clauses, clause -> {
            Position position = Terminals.position(clause);
            if (clause.integer() != null) {
                return new Option(
                        Terminals.upperCase(clause.getStart()),
                        new OptionValue.NumberValue(clause.integer().getText()),
                        position);
            }
            return clause.COMMENT() == null
                    ? OptionBuilder.flag("ORDER", clause.ORDER() != null, position)
                    : new Option(
                            "COMMENT",
                            new OptionValue.Text(clause.string() == null ? "" : Terminals.string(clause.string())),
                            position);
        });
    }

    static Statement commentOnColumn(CommentOnColumnContext context) {
        List<IdentifierContext> parts = context.identifier();
        return new Statement.CommentOn(
                ObjectKind.TABLE,
                Terminals.name(parts.subList(0, parts.size() - 1)),
                Terminals.identifier(parts.get(parts.size() - 1)),
                context.EXISTS() != null,
                Terminals.string(context.string()));
    }

    /** The values become a query of one row, whether they are written as expressions or as a subquery. */
    static Statement setVariables(SetVariablesContext context) {
        List<String> names = variables(context.variableNames());
        Expression value = new QueryBuilder().expression(context.expression());
        if (names.size() > 1 && value instanceof Expression.Subquery subquery) {
            return new Statement.SetVariables(names, subquery.query());
        }
        List<Expression> row = value instanceof Expression.Tuple tuple ? tuple.values() : List.of(value);
        return new Statement.SetVariables(
                names, new Query(List.of(), new QueryBody.Values(List.of(row)), List.of(), null, 0));
    }

    static List<String> variables(VariableNamesContext context) {
        return context.identifier() == null
                ? Terminals.columnNames(context.columnNames())
                : List.of(Terminals.identifier(context.identifier()));
    }
}
