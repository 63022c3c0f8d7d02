package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.StatementParser.AlterColumnsContext;
import dev.penstock.sql.grammar.StatementParser.ColumnChangeContext;
import dev.penstock.sql.grammar.StatementParser.DropColumnsContext;
import dev.penstock.sql.grammar.StatementParser.IdentifierContext;
import dev.penstock.sql.grammar.StatementParser.RenameColumnContext;
import dev.penstock.sql.tree.ColumnChange;
import dev.penstock.sql.tree.ColumnDefinition;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Statement;
import java.util.List;

/** Builds the syntax trees of the ALTER TABLE statements that rename, drop or change columns. */
final class ColumnStatementBuilder {
    private ColumnStatementBuilder() {}

    static Statement rename(RenameColumnContext context) {
        return new Statement.RenameColumn(
                Terminals.name(context.oldName().name()),
                context.oldName().EXISTS() != null,
                column(context.identifier(0)),
                column(context.identifier(1)));
    }

    static Statement drop(DropColumnsContext context) {
        return new Statement.DropColumns(
                Terminals.name(context.oldName().name()), context.oldName().EXISTS() != null,
                DepthCounter.each(context.identifier(), ColumnStatementBuilder::column), context.EXISTS() != null);
    }

    static Statement alter(AlterColumnsContext context) {
        return new Statement.AlterColumns(
                Terminals.name(context.oldName().name()),
                context.oldName().EXISTS() != null,
                DepthCounter.each(context.columnChange(), ColumnStatementBuilder::change));
    }

    private static ColumnChange change(ColumnChangeContext context) {
        Name column = column(context.identifier());
        if (context.NULL() != null) {
            return new ColumnChange.SetNullable(column, context.DROP() != null);
        }
        if (context.DEFAULT() != null) {
            return new ColumnChange.SetDefault(
                    column,
                    context.value() == null
                            ? null
                            : new ColumnDefinition.Default(
                                    new QueryBuilder().expression(context.value()), Terminals.source(context.value())));
        }
        return context.COMMENT() == null
                ? new ColumnChange.SetType(column, Terminals.typeName(context.typeName()))
                : new ColumnChange.SetComment(
                        column, context.string() == null ? "" : Terminals.string(context.string()));
    }

    private static Name column(IdentifierContext context) {
        return Terminals.name(List.of(context));
    }
}
