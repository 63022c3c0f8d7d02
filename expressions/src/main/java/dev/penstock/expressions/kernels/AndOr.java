package dev.penstock.expressions.kernels;

import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import java.util.BitSet;
import java.util.List;

/**
 * The kernel of AND and OR. A row that one operand decides is skipped in the later ones, so an operand can guard the
 * next against errors.
 *
 * @param deciding the value that decides a row: false for AND, true for OR
 */
public record AndOr(List<Operation> operands, boolean deciding) implements Operation {
    @Override
    public Column evaluate(Batch batch, BitSet skipped) {
        BitSet decided = (BitSet) skipped.clone();
        BitSet unknown = new BitSet();
        for (Operation operand : operands) {
            BooleanColumn column = (BooleanColumn) operand.evaluate(batch, decided);
            BitSet deciders = column.values().get(0, batch.rows());
            if (!deciding) {
                deciders.flip(0, batch.rows());
            }
            deciders.andNot(column.nulls());
            decided.or(deciders);
            unknown.or(column.nulls());
        }
        unknown.andNot(decided);
        if (!deciding) {
            decided.flip(0, batch.rows());
        }
        return new BooleanColumn(decided, batch.rows(), unknown);
    }
}
