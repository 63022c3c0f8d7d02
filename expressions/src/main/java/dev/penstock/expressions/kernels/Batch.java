package dev.penstock.expressions.kernels;

import dev.penstock.expressions.convert.Converter;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.store.columns.Column;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The rows under evaluation: their input columns, and the first error of each row that has failed. */
public final class Batch {
    private final List<Column> inputs;
    private final int rows;
    private final Instant now = Instant.now();
    private final SortedMap<Integer, BadValueException> errors = new TreeMap<>();
    private final BitSet failed = new BitSet();

    /** Set if this batch evaluates a TRY_ conversion on behalf of another. */
    private final @Nullable Batch parent;

    public Batch(List<Column> inputs, int rows) {
        this(inputs, rows, null);
    }

    private Batch(List<Column> inputs, int rows, @Nullable Batch parent) {
        this.inputs = inputs;
        this.rows = rows;
        this.parent = parent;
    }

    /** The same rows with one input column, in a batch that ignores errors unless they fail the whole file. */
    public Batch ignoringErrors(Column input) {
        return new Batch(List.of(input), rows, this);
    }

    public int rows() {
        return rows;
    }

    public Column input(int slot) {
        return inputs.get(slot);
    }

    /** The value of CURRENT_TIMESTAMP for these rows. */
    public Instant now() {
        return now;
    }

    /** The rows that have failed. Callers must not change the set. */
    public BitSet failed() {
        return failed;
    }

    public void fail(int row, BadValueException error) {
        if (parent == null) {
            errors.putIfAbsent(row, error);
            failed.set(row);
        } else if (error.failsFile()) {
            parent.fail(row, error);
        }
    }

    /** Appends the values of all rows, with NULL for those that have failed. */
    public void appendUnfailed(Column values, Column target) {
        int first = 0;
        for (int row = failed.nextSetBit(0); row >= 0; row = failed.nextSetBit(first)) {
            target.appendRows(values, first, row);
            target.appendNull();
            first = row + 1;
        }
        target.appendRows(values, first, rows);
    }

    /** Reports the errors in row order. */
    public void report(Converter.ErrorListener listener) {
        errors.forEach(listener::onError);
    }
}
