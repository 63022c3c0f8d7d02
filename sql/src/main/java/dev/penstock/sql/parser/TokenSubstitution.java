package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.tree.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/**
 * Replaces each session variable of a statement by its value, and each IDENTIFIER(...) by the name that it holds, before
 * the statement is parsed. Values and names go in as whole tokens, so neither can change the statement around it.
 */
final class TokenSubstitution {
    /** The kinds of object whose text after AS is stored, and later runs outside the session. */
    private static final Set<Integer> STORED_AS_TEXT = Set.of(SqlLexer.VIEW, SqlLexer.PIPE, SqlLexer.TASK);

    /** Enough for the longest opening, CREATE OR REPLACE SECURE LOCAL TEMPORARY VIEW. */
    private static final int OPENING_WORDS = 7;

    private final List<Token> written;
    private final Map<String, String> variables;
    private final List<Token> result = new ArrayList<>();
    private int addedCharacters;

    private TokenSubstitution(List<Token> written, Map<String, String> variables) {
        this.written = written;
        this.variables = variables;
    }

    /** {@code variables} gives each variable's value as a SQL constant. */
    static StatementTokens apply(StatementTokens statement, Map<String, String> variables) {
        return new TokenSubstitution(statement.tokens(), variables).substitute();
    }

    private StatementTokens substitute() {
        boolean storesText = storesText();
        boolean inStoredText = false;
        for (Token token : written) {
            if (token.getType() == SqlLexer.VARIABLE) {
                addValue(token, inStoredText);
            } else {
                inStoredText |= storesText && (token.getType() == SqlLexer.AS || token.getType() == SqlLexer.WHEN);
                result.add(token);
                if (token.getType() == SqlLexer.CLOSE) {
                    replaceIdentifierCall();
                }
            }
        }
        return new StatementTokens(result);
    }

    private boolean storesText() {
        return written.stream()
                .limit(OPENING_WORDS)
                .map(Token::getType)
                .dropWhile(Set.of(
                        SqlLexer.CREATE,
                        SqlLexer.ALTER,
                        SqlLexer.OR,
                        SqlLexer.REPLACE,
                        SqlLexer.SECURE,
                        SqlLexer.LOCAL,
                        SqlLexer.TEMP,
                        SqlLexer.TEMPORARY,
                        SqlLexer.VOLATILE)::contains)
                .findFirst()
                .filter(STORED_AS_TEXT::contains)
                .isPresent();
    }

    private void addValue(Token variable, boolean inStoredText) {
        String name = Terminals.upperCase(variable);
        String constant = variables.get(name.substring(1));
        if (inStoredText) {
            throw SqlException.invalid(
                    "A view, pipe or task outlives the session, so it cannot use the variable " + name
                            + ". Write its value out.",
                    Terminals.position(variable));
        }
        if (constant == null) {
            throw new SqlException(
                    "002211",
                    "02000",
                    "Session variable '" + name + "' does not exist. SET it first. A DEFAULT cannot use one.",
                    Terminals.position(variable));
        }
        addedCharacters += constant.length();
        StatementLimits.checkSize(addedCharacters, written.get(0));
        add(constant, variable, variable);
    }

    /** Acts if the tokens so far end with IDENTIFIER, a parenthesis, a string and a parenthesis. */
    private void replaceIdentifierCall() {
        List<Token> call = result.subList(Math.max(0, result.size() - 4), result.size());
        if (call.size() < 4
                || call.get(0).getType() != SqlLexer.IDENTIFIER
                || call.get(1).getType() != SqlLexer.OPEN) {
            return;
        }
        Token first = call.get(0);
        Token argument = call.get(2);
        Token last = call.get(3);
        if (argument.getType() == SqlLexer.QUESTION_MARK) {
            throw SqlException.invalid(
                    "IDENTIFIER takes a string or a session variable, not a placeholder. SET a variable to the bound value first.",
                    Terminals.position(argument));
        }
        if (argument.getType() == SqlLexer.STRING || argument.getType() == SqlLexer.RAW_STRING) {
            call.clear();
            add(quoted(Terminals.string(argument), first), first, last);
        }
    }

    /** The name with each of its parts in double quotes, or a stage path in single quotes. */
    private static String quoted(String name, Token call) {
        if (name.startsWith("@")) {
            return SqlText.literal(name);
        }
        try {
            return SqlParser.parseName(name).parts().stream()
                    .map(SqlText::quotedIdentifier)
                    .collect(Collectors.joining("."));
        } catch (SqlException malformed) {
            throw SqlException.invalid(
                    "The text of IDENTIFIER is not a name. " + malformed.getMessage(), Terminals.position(call));
        }
    }

    /** Adds the tokens of some SQL, each with the position and source text of the tokens that it replaces. */
    private void add(String sql, Token first, Token last) {
        for (Token token : new SqlLexer(CharStreams.fromString(sql)).getAllTokens()) {
            CommonToken placed = new CommonToken(first);
            placed.setType(token.getType());
            placed.setText(token.getText());
            placed.setStopIndex(last.getStopIndex());
            result.add(placed);
        }
        StatementLimits.checkTokens(result.size(), written.get(0));
    }
}
