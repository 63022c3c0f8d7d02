package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.SqlLexer;
import dev.penstock.sql.grammar.StatementParser;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Describes a set of expected tokens for a syntax error, with phrases such as "an expression" for large groups. */
final class ExpectedTokens {
    private static final int MAX_LISTED = 9;
    private static final IntervalSet NAME = startOf(StatementParser.RULE_identifier);
    private static final IntervalSet OPERATOR = startOf(StatementParser.RULE_predicate)
            .or(new IntervalSet(
                    SqlLexer.PLUS,
                    SqlLexer.DASH,
                    SqlLexer.STAR,
                    SqlLexer.SLASH,
                    SqlLexer.PERCENT,
                    SqlLexer.BARS,
                    SqlLexer.COLONS,
                    SqlLexer.COLON,
                    SqlLexer.OPEN_BRACKET,
                    SqlLexer.AND,
                    SqlLexer.OR,
                    SqlLexer.DOT,
                    SqlLexer.OPEN));

    /** If the {@code marker} token is expected, {@code words} replaces all of {@code tokens} in the message. */
    private record Phrase(String words, int marker, IntervalSet tokens) {}

    private static final List<Phrase> PHRASES = List.of(
            new Phrase("an expression", SqlLexer.CASE, startOf(StatementParser.RULE_expression)),
            new Phrase("an operator", SqlLexer.BARS, OPERATOR),
            new Phrase("a stage such as @name/path", SqlLexer.STAGE_PATH, startOf(StatementParser.RULE_stagePath)),
            new Phrase("a value", SqlLexer.TRUE, startOf(StatementParser.RULE_optionValue)),
            new Phrase("a name", SqlLexer.WORD, NAME),
            new Phrase("a string", SqlLexer.STRING, startOf(StatementParser.RULE_string)),
            new Phrase("a number", SqlLexer.NUMBER, startOf(StatementParser.RULE_rowCount)));

    private ExpectedTokens() {}

    static boolean isName(int type) {
        return NAME.contains(type);
    }

    static boolean isReserved(int type) {
        return type >= SqlLexer.ALL && type <= SqlLexer.CLOCK;
    }

    /** Whether a name has to come next, rather than being an alias or one of the ways to start an expression. */
    static boolean asksForName(IntervalSet expected) {
        return NAME.subtract(expected).isNil() && !expected.contains(SqlLexer.TRUE) && !expected.contains(Token.EOF);
    }

    static String describe(IntervalSet expected) {
        List<String> words = new ArrayList<>();
        IntervalSet rest = expected;
        for (Phrase phrase : PHRASES) {
            if (rest.contains(phrase.marker())) {
                words.add(phrase.words());
                rest = rest.subtract(phrase.tokens());
            }
        }
        for (int type : rest.toList()) {
            String literal = type > 0 ? SqlLexer.VOCABULARY.getLiteralName(type) : null;
            if (literal != null) {
                words.add(type < SqlLexer.ALL ? literal : literal.replace("'", ""));
            }
        }
        if (words.size() > MAX_LISTED) {
            words.subList(MAX_LISTED - 1, words.size()).clear();
            words.add("another clause");
        }
        if (expected.contains(Token.EOF)) {
            words.add("the end of the statement");
        }
        String last = words.remove(words.size() - 1);
        return words.isEmpty() ? last : String.join(", ", words) + " or " + last;
    }

    private static IntervalSet startOf(int rule) {
        return StatementParser._ATN.nextTokens(StatementParser._ATN.ruleToStartState[rule]);
    }
}
