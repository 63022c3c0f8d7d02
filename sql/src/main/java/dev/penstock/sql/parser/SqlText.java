package dev.penstock.sql.parser;

import static java.util.stream.Collectors.joining;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Option;
import dev.penstock.sql.tree.OptionValue;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStreams;

/** Writes values as SQL that {@link SqlParser} reads back unchanged. */
public final class SqlText {
    private static final Pattern FOLDED_WORD = Pattern.compile("[A-Z_][A-Z0-9_$]*");

    private SqlText() {}

    /** Formats options as canonical SQL. Secrets are not redacted. */
    public static String options(List<Option> options) {
        return options.stream()
                .map(option -> identifier(option.name()) + " = " + value(option.value()))
                .collect(joining(" "));
    }

    public static String literal(String text) {
        return text.codePoints().mapToObj(SqlText::escape).collect(joining("", "'", "'"));
    }

    /** Formats an identifier, in double quotes only if it would otherwise be upper-cased, invalid or a keyword. */
    public static String identifier(String identifier) {
        boolean bare = FOLDED_WORD.matcher(identifier).matches()
                && ExpectedTokens.isName(new SqlLexer(CharStreams.fromString(identifier))
                        .nextToken()
                        .getType());
        return bare ? identifier : quotedIdentifier(identifier);
    }

    static String quotedIdentifier(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** Formats a name of one or more parts. */
    public static String name(List<String> parts) {
        return parts.stream().map(SqlText::identifier).collect(joining("."));
    }

    private static String value(OptionValue value) {
        if (value instanceof OptionValue.Text text) {
            return literal(text.value());
        }
        if (value instanceof OptionValue.Word word) {
            return word(word.name());
        }
        if (value instanceof OptionValue.NumberValue numeral) {
            return numeral.digits();
        }
        if (value instanceof OptionValue.Values list) {
            return list.values().stream().map(SqlText::value).collect(joining(", ", "(", ")"));
        }
        return "(" + options(((OptionValue.Nested) value).options()) + ")";
    }

    private static String word(Name name) {
        if (name.parts().size() == 1 && Set.of("TRUE", "FALSE", "NULL").contains(name.last())) {
            return name.last();
        }
        return name(name.parts());
    }

    private static String escape(int character) {
        return switch (character) {
            case '\'' -> "''";
            case '\\' -> "\\\\";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default ->
                Character.isISOControl(character) ? "\\x%02X".formatted(character) : Character.toString(character);
        };
    }
}
