package dev.penstock.expressions.functions.terms;

import static java.util.Objects.requireNonNull;

import dev.penstock.expressions.convert.Converter;
import dev.penstock.expressions.text.BadValue;
import dev.penstock.store.columns.Column;
import java.time.Instant;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The rows under evaluation, and the first fault of each that has failed. */
public final class Batch {
    private final List<Column> inputs;
    private final int rows;
    private final Instant now = Instant.now();
    private final IdentityHashMap<Object, Column> shared = new IdentityHashMap<>(4);
    private final SortedMap<Integer, BadValue> faults = new TreeMap<>();
    private final BitSet failed = new BitSet();
    private boolean lenient;

    public Batch(List<Column> inputs, int rows) {
        this.inputs = inputs;
        this.rows = rows;
    }

    public int rows() {
        return rows;
    }

    public Instant now() {
        return now;
    }

    /** The rows that have failed. Callers must not change the set. */
    public BitSet failed() {
        return failed;
    }

    public void fail(int row, BadValue fault) {
        if (!lenient || fault.failsFile()) {
            faults.putIfAbsent(row, fault);
            failed.set(row);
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

    /** Tells of the faults, in the order of their rows. */
    public void report(Converter.Faults listener) {
        faults.forEach(listener::found);
    }

    Column input(int slot) {
        return inputs.get(slot);
    }

    void share(Object key, Column values) {
        shared.put(key, values);
    }

    Column shared(Object key) {
        return requireNonNull(shared.get(key));
    }

    /** Evaluates with faults left unrecorded, so that only their NULLs remain. */
    Column leniently(Operation operation, BitSet idle) {
        boolean before = lenient;
        lenient = true;
        Column result = operation.evaluate(this, idle);
        lenient = before;
        return result;
    }
}
