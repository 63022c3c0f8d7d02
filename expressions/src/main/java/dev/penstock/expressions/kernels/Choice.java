package dev.penstock.expressions.kernels;

import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.types.ColumnType;
import java.util.BitSet;
import java.util.List;

/**
 * The kernel of CASE and COALESCE. A row takes the first branch that it qualifies for, and is skipped in later ones.
 */
public final class Choice implements Operation {
    private final ColumnType type;
    private final List<Operation> conditions;
    private final List<Operation> results;
    private Column chosen;

    /** The first results each have a condition. Any further one is taken where it is not NULL. */
    public Choice(ColumnType type, List<Operation> conditions, List<Operation> results) {
        this.type = type;
        this.conditions = conditions;
        this.results = results;
        this.chosen = Results.newColumn(type);
    }

    @Override
    public Column evaluate(Batch batch, BitSet skipped) {
        int rows = batch.rows();
        Column[] sources = new Column[rows];
        BitSet open = complement(skipped, rows);
        for (int branch = 0; branch < results.size() && !open.isEmpty(); branch++) {
            BitSet taken = (BitSet) open.clone();
            if (branch < conditions.size()) {
                BooleanColumn holds = (BooleanColumn) conditions.get(branch).evaluate(batch, complement(open, rows));
                taken.and(holds.values());
                taken.andNot(holds.nulls());
            }
            Column values = results.get(branch).evaluate(batch, complement(taken, rows));
            if (branch >= conditions.size()) {
                taken.andNot(values.nulls());
            }
            for (int row = taken.nextSetBit(0); row >= 0; row = taken.nextSetBit(row + 1)) {
                sources[row] = values;
            }
            open.andNot(taken);
        }
        return gather(sources, batch);
    }

    private Column gather(Column[] sources, Batch batch) {
        chosen = Results.emptied(chosen, type);
        for (int row = 0; row < sources.length; row++) {
            if (sources[row] == null) {
                chosen.appendNull();
            } else if (Results.isTooLarge(chosen.byteSize())) {
                batch.fail(row, Results.batchTooLarge());
                chosen.appendNull();
            } else {
                chosen.appendRow(sources[row], row);
            }
        }
        return chosen;
    }

    private static BitSet complement(BitSet rows, int count) {
        BitSet others = (BitSet) rows.clone();
        others.flip(0, count);
        return others;
    }
}
