package dev.penstock.sql.parser;

import dev.penstock.sql.grammar.StatementParser.CallContext;
import dev.penstock.sql.grammar.StatementParser.FrameBoundContext;
import dev.penstock.sql.grammar.StatementParser.FrameContext;
import dev.penstock.sql.grammar.StatementParser.WindowContext;
import dev.penstock.sql.tree.Expression.Call;
import dev.penstock.sql.tree.Window;
import java.util.HashSet;
import java.util.Set;

/** Builds the syntax tree of a function call, with its modifiers and its OVER clause. */
record CallBuilder(ExpressionBuilder expressions, QueryBuilder queries) {
    private static final Window.Bound CURRENT_ROW = new Window.Bound(Window.Side.CURRENT_ROW, null);

    Call call(CallContext context) {
        return new Call(
                Terminals.identifier(context.identifier()),
                expressions.list(context.expressions()),
                modifiers(context),
                queries.sortKeys(context.orderBy()),
                context.window() == null ? null : window(context.window()),
                Terminals.position(context));
    }

    private static Set<Call.Modifier> modifiers(CallContext context) {
        Set<Call.Modifier> modifiers = new HashSet<>();
        if (context.STAR() != null) {
            modifiers.add(Call.Modifier.STAR);
        }
        if (context.DISTINCT() != null) {
            modifiers.add(Call.Modifier.DISTINCT);
        }
        if (context.nullTreatment().stream().anyMatch(treatment -> treatment.IGNORE() != null)) {
            modifiers.add(Call.Modifier.IGNORE_NULLS);
        }
        return Set.copyOf(modifiers);
    }

    private Window window(WindowContext context) {
        return new Window(
                expressions.list(context.expressions()),
                queries.sortKeys(context.orderBy()),
                context.frame() == null ? null : frame(context.frame()));
    }

    private Window.Frame frame(FrameContext context) {
        return new Window.Frame(
                context.ROWS() == null ? Window.Unit.RANGE : Window.Unit.ROWS,
                bound(context.frameBound(0)),
                context.BETWEEN() == null ? CURRENT_ROW : bound(context.frameBound(1)));
    }

    private Window.Bound bound(FrameBoundContext context) {
        if (context.CURRENT() != null) {
            return CURRENT_ROW;
        }
        return new Window.Bound(
                context.PRECEDING() == null ? Window.Side.FOLLOWING : Window.Side.PRECEDING,
                expressions.optional(context.value()));
    }
}
