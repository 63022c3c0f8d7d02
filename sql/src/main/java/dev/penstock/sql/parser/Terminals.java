package dev.penstock.sql.parser;

import static java.util.stream.Collectors.joining;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.grammar.StatementParser.ColumnNamesContext;
import dev.penstock.sql.grammar.StatementParser.IdentifierContext;
import dev.penstock.sql.grammar.StatementParser.NameContext;
import dev.penstock.sql.grammar.StatementParser.PlaceholderContext;
import dev.penstock.sql.grammar.StatementParser.RowCountContext;
import dev.penstock.sql.grammar.StatementParser.StringContext;
import dev.penstock.sql.grammar.StatementParser.TypeNameContext;
import dev.penstock.sql.tree.Expression;
import dev.penstock.sql.tree.Name;
import dev.penstock.sql.tree.Position;
import dev.penstock.sql.tree.SqlException;
import dev.penstock.sql.tree.TypeName;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** Reads the leaves of a parse tree: names, strings, numbers and types. */
final class Terminals {
    private static final int MAX_NAME_PARTS = 3;
    private static final Pattern ESCAPE =
            Pattern.compile("''|\\\\(?:([0-3][0-7]{2})|x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|(.))", Pattern.DOTALL);

    private Terminals() {}

    static Position position(Token token) {
        return new Position(token.getLine(), token.getCharPositionInLine() + 1);
    }

    static Position position(ParserRuleContext context) {
        return position(context.getStart());
    }

    static String source(ParserRuleContext context) {
        return source(context.getStart(), context.getStop());
    }

    static String source(Token first, Token last) {
        return first.getInputStream().getText(Interval.of(first.getStartIndex(), last.getStopIndex()));
    }

    static String upperCase(Token token) {
        return token.getText().toUpperCase(Locale.ROOT);
    }

    static String identifier(IdentifierContext context) {
        return identifier(context.getStart());
    }

    static String identifier(Token token) {
        String identifier = token.getType() == SqlLexer.QUOTED_WORD ? unquote(token) : upperCase(token);
        StatementLimits.checkIdentifier(identifier, token);
        return identifier;
    }

    static String unquote(Token quotedWord) {
        return inside(quotedWord, 1).replace("\"\"", "\"");
    }

    static List<String> columnNames(@Nullable ColumnNamesContext context) {
        return context == null ? List.of() : identifiers(context.identifier());
    }

    static Name name(NameContext context) {
        return name(context.identifier());
    }

    static Name name(List<IdentifierContext> parts) {
        Position position = position(parts.get(0));
        if (parts.size() > MAX_NAME_PARTS) {
            throw SqlException.invalid("A name has at most three parts: database.schema.object.", position);
        }
        return new Name(identifiers(parts), position);
    }

    static String string(StringContext context) {
        return string(context.getStart());
    }

    static String string(Token token) {
        if (token.getType() == SqlLexer.RAW_STRING) {
            return inside(token, 2);
        }
        return ESCAPE.matcher(inside(token, 1)).replaceAll(escape -> Matcher.quoteReplacement(unescape(escape)));
    }

    static long wholeNumber(Token token, long maximum) {
        String digits = token.getText();
        if (!digits.matches("[0-9]{1,19}") || new BigInteger(digits).compareTo(BigInteger.valueOf(maximum)) > 0) {
            throw SqlException.invalid("Expected a whole number no larger than " + maximum + ".", position(token));
        }
        return Long.parseLong(digits);
    }

    static @Nullable Long rowCount(@Nullable Token token) {
        return token == null ? null : wholeNumber(token, Long.MAX_VALUE);
    }

    /** Returns the row count of a clause such as LIMIT, or null if it is absent or bound to NULL. */
    static @Nullable Long rowCount(@Nullable RowCountContext context) {
        if (context == null || context.placeholder() == null) {
            return context == null ? null : rowCount(context.getStart());
        }
        Expression bound = boundValue(context.placeholder());
        if (bound instanceof Expression.NumberLiteral number
                && number.value().toString().matches("[0-9]{1,18}")) {
            return number.value().longValue();
        }
        if (bound instanceof Expression.NullLiteral) {
            return null;
        }
        throw SqlException.invalid(
                "The value that is bound here must be a whole number, 0 or more.", position(context));
    }

    static Expression boundValue(PlaceholderContext context) {
        if (context.bound == null) {
            throw new SqlException(
                    "002049",
                    "42601",
                    "Bind variable " + context.getText() + " is not set. Send a value for it.",
                    position(context));
        }
        return context.bound;
    }

    static TypeName typeName(TypeNameContext context) {
        String name = Stream.concat(Stream.of(context.getStart()), context.words.stream())
                .map(word -> identifier(word).toUpperCase(Locale.ROOT))
                .collect(joining(" "));
        List<Integer> arguments = context.NUMBER().stream()
                .map(number -> (int) wholeNumber(number.getSymbol(), Integer.MAX_VALUE))
                .toList();
        return new TypeName(name, arguments, position(context));
    }

    private static List<String> identifiers(List<IdentifierContext> contexts) {
        return contexts.stream().map(Terminals::identifier).toList();
    }

    private static String inside(Token token, int quoteLength) {
        String text = token.getText();
        return text.substring(quoteLength, text.length() - quoteLength);
    }

    private static String unescape(MatchResult escape) {
        for (int group = 1; group <= 3; group++) {
            if (escape.group(group) != null) {
                return Character.toString(Integer.parseInt(escape.group(group), group == 1 ? 8 : 16));
            }
        }
        String escaped = escape.group().substring(1);
        return switch (escaped) {
            case "b" -> "\b";
            case "f" -> "\f";
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            case "0" -> "\0";
            default -> escaped;
        };
    }
}
