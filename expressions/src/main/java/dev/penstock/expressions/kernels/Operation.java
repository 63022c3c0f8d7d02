package dev.penstock.expressions.kernels;

import dev.penstock.store.columns.Column;
import java.util.BitSet;

/** Evaluates one node of an expression over a batch of rows. Not thread-safe. */
@FunctionalInterface
public interface Operation {
    /**
     * Returns a value for each row, and NULL for a row that fails. The column is valid until the next call.
     *
     * @param skipped rows whose value will not be read, such as those that take another branch. They never fail.
     */
    Column evaluate(Batch batch, BitSet skipped);
}
