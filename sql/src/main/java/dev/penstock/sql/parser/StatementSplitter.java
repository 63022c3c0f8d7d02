package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.SqlLexer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/** Tokenizes a script one statement at a time, and rejects an oversized statement before it is parsed. */
final class StatementSplitter {
    private static final Set<Integer> OPENING = Set.of(SqlLexer.OPEN, SqlLexer.OPEN_BRACKET, SqlLexer.OPEN_BRACE);
    private static final Set<Integer> CLOSING = Set.of(SqlLexer.CLOSE, SqlLexer.CLOSE_BRACKET, SqlLexer.CLOSE_BRACE);

    private final SqlLexer lexer;

    StatementSplitter(String script) {
        lexer = new SqlLexer(CharStreams.fromString(script));
    }

    /** The next statement, which is empty only at the end of the script. */
    StatementTokens next() {
        Token token = lexer.nextToken();
        while (token.getType() == SqlLexer.SEMICOLON) {
            token = lexer.nextToken();
        }
        Token first = token;
        List<Token> tokens = new ArrayList<>();
        int open = 0;
        for (StatementEnds ends = new StatementEnds();
                token.getType() != Token.EOF && !ends.isEnd(token);
                token = lexer.nextToken()) {
            SyntaxErrorStrategy.rejectBrokenQuoting(token);
            StatementLimits.checkSize(token.getStopIndex() - first.getStartIndex() + 1, first);
            StatementLimits.checkTokens(tokens.size(), first);
            if (OPENING.contains(token.getType())) {
                StatementLimits.checkDepth(++open, token);
            } else if (CLOSING.contains(token.getType())) {
                open--;
            }
            tokens.add(token);
        }
        CommonToken end = new CommonToken(token);
        end.setType(Token.EOF);
        tokens.add(end);
        StatementTokens statement = new StatementTokens(tokens);
        if (!statement.isEmpty()) {
            StatementLimits.checkSize(statement.text().getBytes(StandardCharsets.UTF_8).length, first);
        }
        return statement;
    }
}
