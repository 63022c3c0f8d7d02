package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/** Splits the body of a task into its statements: one alone, or those of {@code BEGIN ... END}. */
public final class TaskBodyParser {
    private static final Set<String> SCRIPTING_WORDS = Set.of(
            "DECLARE", "LET", "IF", "CASE", "FOR", "WHILE", "REPEAT", "LOOP", "RETURN", "RAISE", "EXCEPTION", "OPEN");

    private static final String NO_SCRIPTING =
            " is Snowflake Scripting, which is not supported. A task's body is one statement, or a plain list of them between BEGIN and END.";

    /** A statement of a body, and where in the body it starts. */
    public record Step(Statement statement, Position start) {}

    private TaskBodyParser() {}

    /** Parses a body. A BEGIN TRANSACTION and a COMMIT around all of it are left out, since a run is one transaction. */
    public static List<Step> parse(String body) {
        List<Token> tokens = tokens(body);
        if (tokens.size() == 3
                && tokens.get(0).getType() == SqlLexer.EXECUTE
                && Terminals.upperCase(tokens.get(1)).equals("IMMEDIATE")
                && SqlParser.parseExpression(tokens.get(2).getText()) instanceof Expression.TextLiteral quoted) {
            Position quote = Terminals.position(tokens.get(2));
            StatementSource inner = new StatementSource(
                    quoted.value(),
                    new Position(
                            quote.line(), quote.column() + (tokens.get(2).getType() == SqlLexer.RAW_STRING ? 2 : 1)));
            return within(inner, () -> parse(inner.text())).stream()
                    .map(step -> new Step(step.statement(), inner.inScript(step.start())))
                    .toList();
        }
        boolean block = !tokens.isEmpty() && tokens.get(0).getType() == SqlLexer.BEGIN;
        List<Step> steps = SqlParser.split(block ? insideBlock(body, tokens) : body).stream()
                .map(source -> new Step(within(source, () -> statement(source.text())), source.start()))
                .toList();
        if (steps.isEmpty() || (!block && steps.size() > 1)) {
            throw SqlException.invalid("A task's body is one statement, or several between BEGIN and END.");
        }
        boolean wrapped = steps.size() > 2
                && steps.get(0).statement().equals(new Statement.Transaction(Statement.Transaction.Step.BEGIN))
                && steps.get(steps.size() - 1)
                        .statement()
                        .equals(new Statement.Transaction(Statement.Transaction.Step.COMMIT));
        return wrapped ? steps.subList(1, steps.size() - 1) : steps;
    }

    /** A body without the semicolons and comments at its end, so that more may follow it. */
    public static String trimmed(String body) {
        List<Token> tokens = tokens(body);
        return Terminals.source(tokens.get(0), tokens.get(tokens.size() - 1));
    }

    /** Runs a step on a part of a longer text, and moves the position of its error into that text. */
    public static <T> T within(StatementSource part, Supplier<T> step) {
        try {
            return step.get();
        } catch (SqlException e) {
            Position position = e.position();
            throw new SqlException(
                    e.code(),
                    e.sqlState(),
                    String.valueOf(e.getMessage()),
                    position == null ? part.start() : part.inScript(position));
        }
    }

    private static Statement statement(String text) {
        List<Token> tokens = tokens(text);
        String word = Terminals.upperCase(tokens.get(0));
        boolean nested = word.equals("BEGIN")
                && tokens.size() > 1
                && !Set.of("TRANSACTION", "WORK", "NAME").contains(Terminals.upperCase(tokens.get(1)));
        if (nested || SCRIPTING_WORDS.contains(word)) {
            throw SqlException.invalid((nested ? "A nested BEGIN" : word) + NO_SCRIPTING);
        }
        return SqlParser.parse(text);
    }

    /** The body with blanks in place of its BEGIN and END, so that lines and columns stay as they are. */
    private static String insideBlock(String body, List<Token> tokens) {
        Token end = tokens.get(tokens.size() - 1);
        if (end.getType() != SqlLexer.END
                || (tokens.size() > 2 && tokens.get(tokens.size() - 2).getType() != SqlLexer.SEMICOLON)) {
            throw SqlException.invalid(
                    "This BEGIN has no END. Put a semicolon after each of its statements, and END after the last.",
                    Terminals.position(tokens.get(0)));
        }
        int[] text = body.codePoints().toArray();
        Arrays.fill(text, tokens.get(0).getStartIndex(), tokens.get(0).getStopIndex() + 1, ' ');
        return new String(text, 0, end.getStartIndex());
    }

    /** The tokens of a text, without the semicolons at its end. */
    private static List<Token> tokens(String text) {
        List<Token> tokens = new ArrayList<>(new SqlLexer(CharStreams.fromString(text)).getAllTokens());
        while (!tokens.isEmpty() && tokens.get(tokens.size() - 1).getType() == SqlLexer.SEMICOLON) {
            tokens.remove(tokens.size() - 1);
        }
        return tokens;
    }
}
