package dev.penstock.expressions.kernels;

import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Evaluates a literal. The column of repeated values is reused while the batch size stays the same. */
public final class ConstantOperation implements Operation {
    private final ColumnType type;
    private final Column single;
    private Column repeated;

    public ConstantOperation(ColumnType type, @Nullable Object value) {
        this.type = type;
        single = Results.newColumn(type);
        Results.append(type, value, single);
        repeated = single;
    }

    @Override
    public Column evaluate(Batch batch, BitSet skipped) {
        if (repeated.size() != batch.rows()) {
            repeated = repeat(batch.rows());
        }
        return repeated;
    }

    private Column repeat(int rows) {
        if (single instanceof TextColumn text && !text.isNull(0)) {
            return new TextColumn(text.strings(), new byte[rows * Short.BYTES], rows, new BitSet());
        }
        Column column = Results.newColumn(type);
        for (int row = 0; row < rows; row++) {
            column.appendRow(single, 0);
        }
        return column;
    }
}
