package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.tree.SqlException;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.InputMismatchException;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATNConfig;
import org.antlr.v4.runtime.misc.IntervalSet;

/** An ANTLR error strategy that stops at the first syntax error and reports what was found and what was expected. */
final class SyntaxErrorStrategy extends BailErrorStrategy {
    private static final int MAX_SHOWN_CHARACTERS = 40;
    private static final Pattern SECRET_OPTION = Pattern.compile(
            "(?i)AWS_(KEY_ID|SECRET_KEY|TOKEN)|AZURE_SAS_TOKEN|MASTER_KEY|WEBHOOK_\\w+|KAFKA_PROPERTIES");

    /** The tokens that the optional clauses skipped at the current token would have accepted. */
    private final IntervalSet skipped = new IntervalSet();

    private int skippedAtToken = -1;

    /** Rejects unclosed or curly quotes before parsing, because the text after one is misread and may be a secret. */
    static void rejectBrokenQuoting(Token token) {
        String problem = switch (token.getType()) {
            case SqlLexer.UNCLOSED_STRING ->
                "this string is never closed. Inside a string, write a quote as '' and a backslash as \\\\.";
            case SqlLexer.UNCLOSED_QUOTED_WORD -> "this double quote is never closed.";
            case SqlLexer.UNCLOSED_COMMENT -> "this comment is never closed with */.";
            case SqlLexer.CURLY_QUOTE ->
                "found the curly quote " + token.getText()
                        + ". Use straight quotes: ' around a string, \" around a name.";
            default -> null;
        };
        if (problem != null) {
            throw error(problem, token);
        }
    }

    @Override
    public void sync(Parser parser) {
        int index = parser.getCurrentToken().getTokenIndex();
        if (index != skippedAtToken) {
            skipped.clear();
            skippedAtToken = index;
        }
        skipped.addAll(parser.getATN().nextTokens(parser.getATN().states.get(parser.getState())));
    }

    @Override
    public Token recoverInline(Parser parser) {
        throw describe(parser, new InputMismatchException(parser));
    }

    @Override
    public void reportError(Parser parser, RecognitionException failure) {
        throw describe(parser, failure);
    }

    private SqlException describe(Parser parser, RecognitionException failure) {
        Token found = failure.getOffendingToken();
        IntervalSet expected = new IntervalSet();
        if (failure instanceof NoViableAltException deadEnd
                && !deadEnd.getStartToken().equals(found)) {
            for (ATNConfig alternative : deadEnd.getDeadEndConfigs()) {
                expected.addAll(parser.getATN().nextTokens(alternative.state));
            }
        } else {
            expected.addAll(failure.getExpectedTokens());
        }
        if (found.getTokenIndex() == skippedAtToken) {
            expected.addAll(skipped);
        }
        String problem = "found " + (mayBeSecret(parser, found) ? "a word" : show(found)) + " but expected "
                + ExpectedTokens.describe(expected) + ".";
        if (ExpectedTokens.isReserved(found.getType()) && ExpectedTokens.asksForName(expected)) {
            problem += " To use this reserved word as a name, write \""
                    + found.getText().toUpperCase(Locale.ROOT) + "\".";
        }
        return error(problem, found);
    }

    /** Whether the token follows a credential option, and so may be an unquoted secret that must not be echoed. */
    private static boolean mayBeSecret(Parser parser, Token token) {
        return (token.getType() == SqlLexer.WORD
                        || token.getType() == SqlLexer.NUMBER
                        || token.getType() == SqlLexer.MALFORMED_NUMBER)
                && IntStream.range(0, token.getTokenIndex())
                        .mapToObj(parser.getTokenStream()::get)
                        .anyMatch(earlier -> earlier.getType() == SqlLexer.WORD
                                && SECRET_OPTION.matcher(earlier.getText()).matches());
    }

    private static String show(Token token) {
        return switch (token.getType()) {
            case Token.EOF -> "the end of the statement";
            case SqlLexer.STRING, SqlLexer.RAW_STRING, SqlLexer.HEX_STRING -> "a string";
            case SqlLexer.QUOTED_WORD -> "a double-quoted name";
            case SqlLexer.STAGE_PATH -> "a stage";
            case SqlLexer.URL, SqlLexer.FILE_URL -> "a URL";
            default -> "'" + shorten(token.getText()) + "'";
        };
    }

    private static String shorten(String text) {
        return text.length() > MAX_SHOWN_CHARACTERS ? text.substring(0, MAX_SHOWN_CHARACTERS) + "..." : text;
    }

    private static SqlException error(String problem, Token token) {
        return SqlException.invalid("Syntax error: " + problem, Terminals.position(token));
    }
}
