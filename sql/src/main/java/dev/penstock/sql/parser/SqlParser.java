package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.StatementParser;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.StagePath;
import dev.penstock.sql.tree.Statement;
import java.util.List;
import java.util.stream.Stream;

/** Reads Snowflake's dialect of SQL. Every mistake in the text is reported as a {@link SqlException}. */
public final class SqlParser {
    private SqlParser() {}

    /** Reads statements separated by semicolons, passing over empty ones. */
    public static List<ParsedStatement> parseScript(String script) {
        return cut(script)
                .map(tokens -> new ParsedStatement(statement(tokens), tokens.position(), tokens.text()))
                .toList();
    }

    /** Cuts a script at the semicolons between its statements, without parsing them. */
    public static List<StatementSource> split(String script) {
        return cut(script)
                .map(tokens -> new StatementSource(tokens.text(), tokens.position()))
                .toList();
    }

    /** Reads exactly one statement. */
    public static Statement parse(String text) {
        return Limits.inTurnIfLong(text, () -> statement(only(text)));
    }

    /** Reads exactly one statement, which may have placeholders. */
    public static PreparedSql prepare(String text) {
        return Limits.inTurnIfLong(text, () -> new PreparedSql(only(text)));
    }

    /** Reads {@code NAME = value} pairs, of which there may be none. */
    public static List<Option> parseOptions(String text) {
        return Grammar.read(
                only(text),
                StatementParser::wholeOptions,
                whole -> OptionBuilder.options(whole.optionList().option()));
    }

    public static Name parseName(String text) {
        return Grammar.read(only(text), StatementParser::wholeName, whole -> Terminals.name(whole.name()));
    }

    public static Expression parseExpression(String text) {
        return Grammar.read(
                only(text),
                StatementParser::wholeExpression,
                whole -> new QueryBuilder().expression(whole.expression()));
    }

    /** Reads a location as it stands inside a string, such as {@code @stage/path} or {@code s3://bucket/path}. */
    public static StagePath parseStagePath(String text) {
        return parseStagePath(text, new Position(1, 1));
    }

    /** The position is where the text stands in its statement, for errors. */
    public static StagePath parseStagePath(String text, Position position) {
        return Locations.stagePath(text, position);
    }

    private static Stream<StatementTokens> cut(String script) {
        return Stream.generate(new StatementSplitter(script)::next).takeWhile(tokens -> !tokens.isEmpty());
    }

    private static Statement statement(StatementTokens tokens) {
        return Grammar.read(
                tokens,
                StatementParser::wholeStatement,
                whole -> whole.statement().accept(new StatementBuilder()));
    }

    private static StatementTokens only(String text) {
        StatementSplitter splitter = new StatementSplitter(text);
        StatementTokens first = splitter.next();
        StatementTokens second = splitter.next();
        if (!second.isEmpty()) {
            throw SqlException.invalid(
                    "Only one statement is allowed here, but another follows the semicolon.", second.position());
        }
        return first;
    }
}
