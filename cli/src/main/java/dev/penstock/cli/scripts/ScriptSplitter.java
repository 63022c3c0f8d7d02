package dev.penstock.cli.scripts;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.parser.SqlParser;
import dev.penstock.sql.parser.StatementEnds;
import dev.penstock.sql.parser.StatementSource;
import dev.penstock.sql.tree.Position;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/**
 * Splits a script into SQL statements and shell commands. A command starts with ! where a statement could, and ends
 * with its line.
 */
public final class ScriptSplitter {
    private static final Set<Integer> UNCLOSED =
            Set.of(SqlLexer.UNCLOSED_STRING, SqlLexer.UNCLOSED_QUOTED_WORD, SqlLexer.UNCLOSED_COMMENT);

    /** In {@code sql}, the commands are replaced by spaces, so that line and column numbers are preserved. */
    private record Scan(String sql, List<StatementSource> commands, boolean complete) {}

    private ScriptSplitter() {}

    public static boolean isCommand(String step) {
        return step.startsWith("!");
    }

    /** The statements and commands, in order. */
    public static List<StatementSource> split(String script) {
        if (!script.contains("!")) {
            return SqlParser.split(script);
        }
        Scan scan = scan(script);
        return Stream.concat(SqlParser.split(scan.sql()).stream(), scan.commands().stream())
                .sorted(Comparator.comparing(
                        StatementSource::start,
                        Comparator.comparingInt(Position::line).thenComparingInt(Position::column)))
                .toList();
    }

    /** Whether no statement, string or comment is left open. */
    public static boolean isComplete(String typed) {
        return scan(typed).complete();
    }

    private static Scan scan(String script) {
        int[] sql = script.codePoints().toArray();
        CharStream input = CharStreams.fromString(script);
        SqlLexer lexer = new SqlLexer(input);
        List<StatementSource> commands = new ArrayList<>();
        StatementEnds ends = new StatementEnds();
        boolean between = true;
        for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
            if (between && isCommand(token.getText())) {
                while (input.index() < sql.length && sql[input.index()] != '\n') {
                    lexer.getInterpreter().consume(input);
                }
                int start = token.getStartIndex();
                commands.add(new StatementSource(
                        new String(sql, start, input.index() - start),
                        new Position(token.getLine(), token.getCharPositionInLine() + 1)));
                Arrays.fill(sql, start, input.index(), ' ');
                continue;
            }
            between = ends.isEnd(token);
            if (UNCLOSED.contains(token.getType())) {
                break;
            }
        }
        return new Scan(new String(sql, 0, sql.length), commands, between);
    }
}
