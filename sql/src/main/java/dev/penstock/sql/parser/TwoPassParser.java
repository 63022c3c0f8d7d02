package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.StatementParser;
import dev.penstock.sql.tree.SqlException;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.atn.ParserATNSimulator;
import org.antlr.v4.runtime.atn.PredictionContextCache;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.dfa.DFA;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Runs the ANTLR-generated parser: first with fast SLL prediction, then with full LL prediction if that fails. */
final class TwoPassParser extends StatementParser {
    /** An upper bound on the recursive grammar rules that one level of nesting enters. */
    private static final int RULES_PER_LEVEL = 4;

    private static final int MAX_CACHED_STATES = 20_000;

    private static volatile PredictionCache predictions = new PredictionCache();

    private int recursion;

    private TwoPassParser(StatementTokens statement, PredictionMode mode, BailErrorStrategy errors) {
        super(new CommonTokenStream(new ListTokenSource(statement.tokens())));
        setInterpreter(predictions.simulator(this));
        getInterpreter().setPredictionMode(mode);
        removeErrorListeners();
        setErrorHandler(errors);
        setTrimParseTree(true);
    }

    /** Parses the tokens with a grammar rule, and converts the parse tree with {@code builder}. */
    static <C, T> T read(StatementTokens statement, Function<StatementParser, C> rule, Function<C, T> builder) {
        return withinLimits(statement, () -> builder.apply(matchInTwoPasses(statement, rule)));
    }

    /** Parses a whole statement. One that uses what only Snowflake has is refused by name, not as a syntax error. */
    static StatementContext statement(StatementTokens tokens) {
        try {
            return read(tokens, StatementParser::wholeStatement, WholeStatementContext::statement);
        } catch (SqlException syntaxError) {
            throw UnsupportedSyntax.explain(tokens, syntaxError);
        }
    }

    /** Runs a parsing step, reports a stack overflow as too deep a statement, and resets an oversized DFA cache. */
    static <T> T withinLimits(StatementTokens statement, Supplier<T> work) {
        try {
            return work.get();
        } catch (StackOverflowError overflow) {
            // ANTLR's prediction recurses where the depth cannot be counted, and a thread may have a small stack.
            throw StatementLimits.tooDeep(statement.tokens().get(0));
        } finally {
            if (predictions.states() > MAX_CACHED_STATES) {
                predictions = new PredictionCache();
            }
        }
    }

    private static <T> T matchInTwoPasses(StatementTokens statement, Function<StatementParser, T> rule) {
        try {
            return rule.apply(new TwoPassParser(statement, PredictionMode.SLL, new BailErrorStrategy()));
        } catch (ParseCancellationException undecided) {
            return rule.apply(new TwoPassParser(statement, PredictionMode.LL, new SyntaxErrorStrategy()));
        }
    }

    @Override
    public void enterRecursionRule(ParserRuleContext context, int state, int rule, int precedence) {
        if (++recursion > StatementLimits.MAX_DEPTH * RULES_PER_LEVEL) {
            throw StatementLimits.tooDeep(getCurrentToken());
        }
        super.enterRecursionRule(context, state, rule, precedence);
    }

    @Override
    public void unrollRecursionContexts(ParserRuleContext parent) {
        recursion--;
        super.unrollRecursionContexts(parent);
    }

    /** A replaceable DFA cache. ANTLR's own is static, and would grow for as long as the daemon runs. */
    private static final class PredictionCache {
        private final PredictionContextCache contexts = new PredictionContextCache();
        private final DFA[] decisions = IntStream.range(0, _ATN.getNumberOfDecisions())
                .mapToObj(decision -> new DFA(_ATN.getDecisionState(decision), decision))
                .toArray(DFA[]::new);

        ParserATNSimulator simulator(Parser parser) {
            return new ParserATNSimulator(parser, _ATN, decisions, contexts);
        }

        int states() {
            return Arrays.stream(decisions)
                    .mapToInt(decision -> decision.states.size())
                    .sum();
        }
    }
}
