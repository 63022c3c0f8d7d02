package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.StatementParser;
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

/** Runs the generated parser: with quick SLL prediction first, and with full prediction only if that fails. */
final class Grammar extends StatementParser {
    /** No level of nesting passes through this many recursive rules. */
    private static final int RULES_PER_LEVEL = 4;

    private static final int MAX_CACHED_STATES = 20_000;

    private static volatile Predictions predictions = new Predictions();

    private int recursion;

    private Grammar(StatementTokens statement, PredictionMode mode, BailErrorStrategy errors) {
        super(new CommonTokenStream(new ListTokenSource(statement.tokens())));
        setInterpreter(predictions.simulator(this));
        getInterpreter().setPredictionMode(mode);
        removeErrorListeners();
        setErrorHandler(errors);
        setTrimParseTree(true);
    }

    /** Matches a rule, and builds a tree of ours from the parse tree. */
    static <C, T> T read(StatementTokens statement, Function<StatementParser, C> rule, Function<C, T> builder) {
        return withinLimits(statement, () -> builder.apply(matchInTwoPasses(statement, rule)));
    }

    static <T> T withinLimits(StatementTokens statement, Supplier<T> work) {
        try {
            return work.get();
        } catch (StackOverflowError overflow) {
            // Prediction looks ahead of the rules, where the depth cannot be counted, and a thread may have a small
            // stack.
            throw Limits.tooDeep(statement.tokens().get(0));
        } finally {
            if (predictions.states() > MAX_CACHED_STATES) {
                predictions = new Predictions();
            }
        }
    }

    private static <T> T matchInTwoPasses(StatementTokens statement, Function<StatementParser, T> rule) {
        try {
            return rule.apply(new Grammar(statement, PredictionMode.SLL, new BailErrorStrategy()));
        } catch (ParseCancellationException undecided) {
            return rule.apply(new Grammar(statement, PredictionMode.LL, new SyntaxErrors()));
        }
    }

    @Override
    public void enterRecursionRule(ParserRuleContext context, int state, int rule, int precedence) {
        if (++recursion > Limits.DEPTH * RULES_PER_LEVEL) {
            throw Limits.tooDeep(getCurrentToken());
        }
        super.enterRecursionRule(context, state, rule, precedence);
    }

    @Override
    public void unrollRecursionContexts(ParserRuleContext parent) {
        recursion--;
        super.unrollRecursionContexts(parent);
    }

    /** What the parser has learnt. ANTLR's own cache is static and would grow for as long as the daemon runs. */
    private static final class Predictions {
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
