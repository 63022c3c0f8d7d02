package dev.penstock.query.functions;

import dev.penstock.query.terms.Term;
import java.util.function.Function;

/** One form of a function: where it may stand, how many arguments it takes and how DuckDB spells it. */
record Signature(Signature.Kind kind, int minArguments, int maxArguments, Function<Arguments, Term> spelling) {
    static final int MANY = 1000;

    enum Kind {
        SCALAR,
        AGGREGATE,
        /** An aggregate that takes WITHIN GROUP. */
        ORDERED_AGGREGATE,
        /** Needs OVER. */
        RANKING,
        /** Needs OVER and takes IGNORE NULLS. With no frame it sees the whole partition. */
        NAVIGATION
    }

    boolean takes(int arguments) {
        return arguments >= minArguments && arguments <= maxArguments;
    }
}
