package dev.penstock.expressions.functions;

import dev.penstock.expressions.tree.Term;
import dev.penstock.sql.tree.SqlException;
import java.util.List;
import java.util.function.Function;

/**
 * One entry of the {@link FunctionRegistry}: where a function may stand, how many arguments it takes, and how a call of
 * it is typed and computed.
 *
 * @param bind coerces the arguments, and returns the typed call with its kernel and any SQL
 */
public record FunctionDefinition(Kind kind, int minArguments, int maxArguments, Function<Arguments, Term> bind) {
    public enum Kind {
        SCALAR,
        /** A scalar function whose first argument is a date part, which may be a bare word. */
        SCALAR_WITH_DATE_PART,
        /** A scalar function that returns one of its arguments, so that they share its {@link Destination}. */
        CONDITIONAL,
        /** A scalar function for which {@code *} stands for the name and the value of each column. */
        SCALAR_WITH_STAR,
        AGGREGATE,
        /** An aggregate for which {@code *} stands for no arguments. */
        COUNT,
        /** An aggregate that takes WITHIN GROUP. */
        ORDERED_AGGREGATE,
        /** A function that needs OVER. */
        WINDOW,
        /** A window function that takes IGNORE NULLS, and with no frame sees the whole partition. */
        NAVIGATION;

        public boolean isAggregate() {
            return this == AGGREGATE || this == COUNT || this == ORDERED_AGGREGATE;
        }

        public boolean needsWindow() {
            return this == WINDOW || this == NAVIGATION;
        }

        public boolean isScalar() {
            return !isAggregate() && !needsWindow();
        }
    }

    /** Binds a call, or throws a {@link SqlException} if its arguments are wrong. */
    public Term call(String name, List<Term> arguments, CallContext context, Clauses clauses) {
        if (arguments.size() < minArguments || arguments.size() > maxArguments) {
            throw SqlException.invalid(name + " takes " + arity() + ", not " + arguments.size() + ".");
        }
        return bind.apply(new Arguments(name, arguments, context, clauses));
    }

    private String arity() {
        boolean unbounded = maxArguments == FunctionRegistry.MANY;
        int last = unbounded ? minArguments : maxArguments;
        String prefix = unbounded ? "at least " : minArguments < last ? minArguments + " to " : "";
        return prefix + last + (last == 1 ? " argument" : " arguments");
    }
}
