package dev.penstock.sql.parser;

import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;

/** Counts how deep the tree of one statement has grown. */
final class Nesting {
    private int depth;

    /** Builds something that sits the given number of levels further down. */
    <T> T below(int levels, ParserRuleContext context, Supplier<T> builder) {
        depth += levels;
        Limits.checkDepth(depth, context.getStart());
        T built = builder.get();
        depth -= levels;
        return built;
    }
}
