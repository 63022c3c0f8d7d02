package dev.penstock.expressions.kernels;

import dev.penstock.store.columns.Column;
import dev.penstock.store.types.ColumnType;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Evaluates a subexpression that has several uses once for each row, however the uses divide the rows among them. */
public final class SharedOperation implements Operation {
    private final ColumnType type;
    private final Operation operation;
    private final BitSet computed = new BitSet();
    private @Nullable Batch current;
    private Column values;

    public SharedOperation(ColumnType type, Operation operation) {
        this.type = type;
        this.operation = operation;
        this.values = Results.newColumn(type);
    }

    @Override
    public Column evaluate(Batch batch, BitSet skipped) {
        boolean isNewBatch = !batch.equals(current);
        if (isNewBatch) {
            current = batch;
            computed.clear();
        }
        BitSet missing = new BitSet();
        missing.set(0, batch.rows());
        missing.andNot(skipped);
        missing.andNot(computed);
        if (missing.cardinality() == batch.rows() && isNewBatch) {
            values = operation.evaluate(batch, skipped);
        } else if (isNewBatch || !missing.isEmpty()) {
            values = withRows(missing, batch);
        }
        computed.or(missing);
        return values;
    }

    /** Returns a new column, because an earlier use may still read the old one and the operation reuses its own. */
    private Column withRows(BitSet missing, Batch batch) {
        BitSet others = (BitSet) missing.clone();
        others.flip(0, batch.rows());
        Column added = operation.evaluate(batch, others);
        Column merged = Results.newColumn(type);
        for (int row = 0; row < batch.rows(); row++) {
            if (Results.isTooLarge(merged.byteSize())) {
                batch.fail(row, Results.batchTooLarge());
                merged.appendNull();
            } else if (missing.get(row) || computed.get(row)) {
                merged.appendRow(missing.get(row) ? added : values, row);
            } else {
                merged.appendNull();
            }
        }
        return merged;
    }
}
