package dev.penstock.expressions.functions.terms;

import dev.penstock.store.columns.Column;
import java.util.BitSet;

/** Evaluates one term, for one thread at a time. */
@FunctionalInterface
public interface Operation {
    /**
     * Gives a value for each row, and NULL for one that fails. The column holds until the next call.
     *
     * @param idle the rows whose value nobody will read, such as those that take another branch. They never fail.
     */
    Column evaluate(Batch batch, BitSet idle);
}
