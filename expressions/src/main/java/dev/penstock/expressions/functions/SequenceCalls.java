package dev.penstock.expressions.functions;

import dev.penstock.expressions.kernels.Results;
import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Builds the call that {@code sequence.NEXTVAL} stands for in a query. */
public final class SequenceCalls {
    private SequenceCalls() {}

    /** {@code take} reserves so many values, which lie the step apart, and returns the first. It is called once a batch. */
    public static Term nextValue(IntToLongFunction take, long step) {
        return new Call(ColumnType.Whole.INT, List.of(), operands -> {
                    FixedColumn result = (FixedColumn) Results.newColumn(ColumnType.Whole.INT);
                    return (batch, skipped) -> {
                        result.truncate(0);
                        long first = batch.rows() == 0 ? 0 : take.applyAsLong(batch.rows());
                        for (int row = 0; row < batch.rows(); row++) {
                            result.appendLong(first + row * step);
                        }
                        return result;
                    };
                })
                .asVolatile();
    }
}
