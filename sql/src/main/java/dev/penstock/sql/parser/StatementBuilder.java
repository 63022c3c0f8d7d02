package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.StatementParser.ColumnDefinitionContext;
import dev.penstock.sql.grammar.StatementParser.CopyContext;
import dev.penstock.sql.grammar.StatementParser.CopyStatementContext;
import dev.penstock.sql.grammar.StatementParser.CreateContext;
import dev.penstock.sql.grammar.StatementParser.CreateDatabaseContext;
import dev.penstock.sql.grammar.StatementParser.CreateFileFormatContext;
import dev.penstock.sql.grammar.StatementParser.CreatePipeContext;
import dev.penstock.sql.grammar.StatementParser.CreateSchemaContext;
import dev.penstock.sql.grammar.StatementParser.CreateStageContext;
import dev.penstock.sql.grammar.StatementParser.CreateTableContext;
import dev.penstock.sql.grammar.StatementParser.NewNameContext;
import dev.penstock.sql.grammar.StatementParser.OptionListContext;
import dev.penstock.sql.grammar.StatementParser.QueryStatementContext;
import dev.penstock.sql.grammar.StatementParser.ShowLoadsContext;
import dev.penstock.sql.grammar.StatementParser.ShowSegmentsContext;
import dev.penstock.sql.grammar.StatementParser.ShowUnreadableMessagesContext;
import dev.penstock.sql.grammar.StatementParser.StagePathContext;
import dev.penstock.sql.grammar.StatementParser.UseContext;
import dev.penstock.sql.grammar.StatementParserBaseVisitor;
import dev.penstock.sql.tree.ColumnDefinition;
import dev.penstock.sql.tree.CreateMode;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.sql.tree.Statement;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds a statement from its parse tree. */
final class StatementBuilder extends StatementParserBaseVisitor<Statement> {
    private static final Pattern STAGE_PATH = Pattern.compile("@((?:\"[^\"]*+\"|[^\"/])*+)(?:/|$)(.*)", Pattern.DOTALL);

    @Override
    public Statement visitCreateDatabase(CreateDatabaseContext context) {
        return new Statement.CreateDatabase(
                mode(context.create(), context.newName()), name(context.newName()), options(context.optionList()));
    }

    @Override
    public Statement visitCreateSchema(CreateSchemaContext context) {
        return new Statement.CreateSchema(
                mode(context.create(), context.newName()), name(context.newName()), options(context.optionList()));
    }

    @Override
    public Statement visitCreateStage(CreateStageContext context) {
        return new Statement.CreateStage(
                mode(context.create(), context.newName()), name(context.newName()), options(context.optionList()));
    }

    @Override
    public Statement visitCreateFileFormat(CreateFileFormatContext context) {
        return new Statement.CreateFileFormat(
                mode(context.create(), context.newName()), name(context.newName()), options(context.optionList()));
    }

    @Override
    public Statement visitCreateTable(CreateTableContext context) {
        return new Statement.CreateTable(
                mode(context.create(), context.newName()),
                name(context.newName()),
                context.columnDefinition().stream()
                        .map(StatementBuilder::column)
                        .toList(),
                options(context.optionList()));
    }

    @Override
    public Statement visitCreatePipe(CreatePipeContext context) {
        return new Statement.CreatePipe(
                mode(context.create(), context.newName()),
                name(context.newName()),
                options(context.optionList()),
                copy(context.copy()),
                Terminals.source(context.copy()));
    }

    @Override
    public Statement visitUse(UseContext context) {
        Name name = Terminals.name(context.name());
        boolean schema = context.SCHEMA() != null
                || (context.DATABASE() == null && name.parts().size() > 1);
        return new Statement.Use(schema ? Statement.Use.Kind.SCHEMA : Statement.Use.Kind.DATABASE, name);
    }

    @Override
    public Statement visitCopyStatement(CopyStatementContext context) {
        return copy(context.copy());
    }

    @Override
    public Statement visitQueryStatement(QueryStatementContext context) {
        return new Statement.Select(new QueryBuilder().query(context.query()));
    }

    @Override
    public Statement visitShowLoads(ShowLoadsContext context) {
        return new Statement.ShowLoads(
                context.table == null ? null : Terminals.name(context.table),
                context.pipe == null ? null : Terminals.name(context.pipe),
                Terminals.rowCount(context.count));
    }

    @Override
    public Statement visitShowSegments(ShowSegmentsContext context) {
        return new Statement.ShowSegments(Terminals.name(context.name()));
    }

    @Override
    public Statement visitShowUnreadableMessages(ShowUnreadableMessagesContext context) {
        return new Statement.ShowUnreadableMessages(Terminals.rowCount(context.count));
    }

    private static CreateMode mode(CreateContext create, NewNameContext name) {
        if (name.EXISTS() == null) {
            return create.REPLACE() == null ? CreateMode.CREATE : CreateMode.OR_REPLACE;
        }
        if (create.REPLACE() != null) {
            throw SqlException.invalid(
                    "OR REPLACE and IF NOT EXISTS contradict each other. Keep one of them.", Terminals.position(name));
        }
        return CreateMode.IF_NOT_EXISTS;
    }

    private static Name name(NewNameContext context) {
        return Terminals.name(context.name());
    }

    private static List<Option> options(OptionListContext context) {
        return OptionBuilder.options(context.option());
    }

    private static ColumnDefinition column(ColumnDefinitionContext context) {
        return new ColumnDefinition(
                Terminals.identifier(context.identifier()),
                Terminals.typeName(context.typeName()),
                context.NOT() == null,
                Terminals.position(context));
    }

    private static Statement.Copy copy(CopyContext context) {
        return new Statement.Copy(
                Terminals.name(context.name()),
                Terminals.columnNames(context.columnNames()),
                stagePath(context.stagePath()),
                options(context.optionList()));
    }

    private static StagePath stagePath(StagePathContext context) {
        Position position = Terminals.position(context);
        Matcher parts =
                STAGE_PATH.matcher(context.string() == null ? context.getText() : Terminals.string(context.string()));
        if (!parts.matches()) {
            throw notAStage(position);
        }
        try {
            return new StagePath(new Name(SqlParser.parseName(parts.group(1)).parts(), position), parts.group(2));
        } catch (SqlException malformedName) {
            throw notAStage(position);
        }
    }

    private static SqlException notAStage(Position position) {
        return SqlException.invalid(
                "Expected a named stage, as in @name/path. Make one with CREATE STAGE name URL = '...'.", position);
    }
}
