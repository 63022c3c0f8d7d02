package dev.penstock.cli.scripts;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/** SnowSQL's variables: text that replaces {@code &name}, even inside a string. Names are case-insensitive. */
public final class ShellVariables {
    private static final String NAME = "([A-Za-z_]\\w*+)";
    private static final Pattern DEFINITION = Pattern.compile("(?s)" + NAME + "\\s*=(.*)");
    private static final Pattern USE = Pattern.compile("&(?:&|" + NAME + "|\\{" + NAME + "})");
    private static final Set<Integer> QUOTED = Set.of(SqlLexer.STRING, SqlLexer.RAW_STRING, SqlLexer.QUOTED_WORD);

    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Defines a variable from {@code name=value}. */
    public void define(String definition) {
        Matcher parts = DEFINITION.matcher(definition);
        if (!parts.matches()) {
            throw SqlException.invalid("A variable is defined as name=value. Its name has letters, digits and _.");
        }
        values.put(parts.group(1), parts.group(2));
    }

    public Map<String, String> all() {
        return Collections.unmodifiableMap(values);
    }

    /** Substitutes variables in a statement. Rejects a value that would break out of its quotes and become SQL. */
    public String substituteInSql(String statement) {
        if (statement.contains("&")) {
            tokens(statement)
                    .filter(token ->
                            QUOTED.contains(token.getType()) && token.getText().contains("&"))
                    .forEach(this::requireSameToken);
        }
        return substitute(statement);
    }

    private void requireSameToken(Token quoted) {
        String substituted = substitute(quoted.getText());
        if (tokens(substituted)
                .limit(1)
                .noneMatch(token ->
                        token.getType() == quoted.getType() && token.getText().equals(substituted))) {
            throw SqlException.invalid(
                    "The value of a variable would end the quotes that it stands in. For text, double each quote and"
                            + " backslash in the value. For SQL, such as a list, move the quotes into the value.",
                    new Position(quoted.getLine(), quoted.getCharPositionInLine() + 1));
        }
    }

    private static Stream<Token> tokens(String sql) {
        return Stream.generate(new SqlLexer(CharStreams.fromString(sql))::nextToken)
                .takeWhile(token -> token.getType() != Token.EOF);
    }

    /** Substitutes variables in text. Values are not expanded recursively. */
    public String substitute(String text) {
        return USE.matcher(text).replaceAll(use -> {
            String name = use.group(1) != null ? use.group(1) : use.group(2);
            String value = name == null ? "&" : values.get(name);
            if (value == null) {
                throw SqlException.invalid("Variable " + name
                        + " is not defined. Define it with -D or !define, or write && for an & that is text.");
            }
            return Matcher.quoteReplacement(value);
        });
    }
}
