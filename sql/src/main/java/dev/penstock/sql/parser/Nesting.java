package dev.penstock.sql.parser;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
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

    /** Builds a node's children. A stream would take several times the stack, at every level. */
    static <C, T> List<T> each(Collection<C> contexts, Function<C, T> builder) {
        List<T> built = new ArrayList<>();
        for (C context : contexts) {
            built.add(builder.apply(context));
        }
        return List.copyOf(built);
    }
}
