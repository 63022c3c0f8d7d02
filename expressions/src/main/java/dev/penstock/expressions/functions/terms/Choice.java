package dev.penstock.expressions.functions.terms;

import dev.penstock.sql.tree.SqlException;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.types.ColumnType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/** Takes each row's value from the first branch that it qualifies for. No row is evaluated in a later branch. */
public final class Choice implements Operation {
    private final ColumnType type;
    private final List<Operation> conditions = new ArrayList<>();
    private final List<Operation> results = new ArrayList<>();
    private Column chosen;

    private Choice(List<Term> conditions, List<Term> results, ZoneId zone) {
        conditions.forEach(term -> this.conditions.add(term.newOperation(zone)));
        results.forEach(term -> this.results.add(term.newOperation(zone)));
        type = results.get(0).type();
        chosen = Results.newColumn(type);
    }

    /**
     * Chooses among results. Each of the first ones has a condition; any further one is taken where it is not NULL,
     * which makes both the ELSE of a CASE and all of COALESCE.
     */
    public static Term among(List<Term> conditions, List<Term> results) {
        List<Term> tests = conditions.stream().map(Coercions::condition).toList();
        List<Term> unified = Coercions.unify(results);
        List<ZoneId> zones = unified.stream()
                .map(Term::shownIn)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        if (zones.size() > 1) {
            throw SqlException.invalid("The branches are in different time zones. Cast each to TIMESTAMP_NTZ.");
        }
        return new Term(unified.get(0).type(), zone -> new Choice(tests, unified, zone))
                .withZone(zones.isEmpty() ? null : zones.get(0));
    }

    @Override
    public Column evaluate(Batch batch, BitSet idle) {
        int rows = batch.rows();
        Column[] sources = new Column[rows];
        BitSet open = complement(idle, rows);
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
