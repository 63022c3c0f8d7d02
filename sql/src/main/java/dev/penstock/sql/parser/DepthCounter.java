package dev.penstock.sql.parser;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.antlr.v4.runtime.ParserRuleContext;

/** Tracks the depth of a syntax tree while it is built, and enforces the nesting limit. */
final class DepthCounter {
    private int depth;

    /** Runs {@code builder} with the depth raised by {@code levels}. */
    <T> T descend(int levels, ParserRuleContext context, Supplier<T> builder) {
        depth += levels;
        StatementLimits.checkDepth(depth, context.getStart());
        T built = builder.get();
        depth -= levels;
        return built;
    }

    /** Maps each child with a plain loop, because a stream would use several times the stack at every level. */
    static <C, T> List<T> each(Collection<C> contexts, Function<C, T> builder) {
        List<T> built = new ArrayList<>();
        for (C context : contexts) {
            built.add(builder.apply(context));
        }
        return List.copyOf(built);
    }
}
