package dev.penstock.expressions.functions.terms;

import static dev.penstock.expressions.functions.terms.TypeRules.BOOLEAN;

import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Bool;
import dev.penstock.store.types.ColumnType.Decimal;
import dev.penstock.store.types.ColumnType.Real;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

/** Comparisons, and SQL's logic of three values. */
public final class Logic {
    private Logic() {}

    public static Term and(List<Term> operands) {
        return connect(operands, false);
    }

    public static Term or(List<Term> operands) {
        return connect(operands, true);
    }

    public static Term not(Term operand) {
        return Rowwise.of(
                BOOLEAN,
                List.of(Coercions.condition(operand)),
                (row, result) -> ((BooleanColumn) result).append(!row.bool(0)));
    }

    public static Term isNull(Term operand) {
        return Rowwise.includingNulls(
                BOOLEAN, List.of(operand), (row, result) -> ((BooleanColumn) result).append(row.isNull(0)));
    }

    public static Term equal(Term left, Term right) {
        return compare(left, right, order -> order == 0);
    }

    /** Equality in which NULL is a value like any other. */
    public static Term equalOrBothNull(Term left, Term right) {
        List<Term> operands = Coercions.unify(List.of(left, right));
        Order order = orderOf(operands.get(0).type());
        return Rowwise.includingNulls(
                BOOLEAN,
                operands,
                (row, result) -> ((BooleanColumn) result)
                        .append(
                                (row.isNull(0) || row.isNull(1))
                                        ? row.isNull(0) == row.isNull(1)
                                        : order.compare(row) == 0));
    }

    /** Tests the order of two values: negative if the left comes first, and 0 if they are equal. */
    public static Term compare(Term left, Term right, IntPredicate test) {
        List<Term> operands = Coercions.unify(List.of(left, right));
        Order order = orderOf(operands.get(0).type());
        return Rowwise.of(
                BOOLEAN, operands, (row, result) -> ((BooleanColumn) result).append(test.test(order.compare(row))));
    }

    private interface Order {
        int compare(Row row);
    }

    private static Order orderOf(ColumnType type) {
        if (type instanceof Real) {
            // Adding zero makes -0.0 equal to 0.0. NaN equals itself and comes last.
            return row -> Double.compare(row.real(0) + 0.0, row.real(1) + 0.0);
        }
        if (type instanceof Decimal) {
            return row -> row.decimal(0).compareTo(row.decimal(1));
        }
        if (type instanceof Bool) {
            return row -> Boolean.compare(row.bool(0), row.bool(1));
        }
        return FixedColumn.widthOf(type) > 0
                ? row -> Long.compare(row.whole(0), row.whole(1))
                : row -> Arrays.compareUnsigned(
                        row.bytes(0), row.start(0), row.end(0), row.bytes(1), row.start(1), row.end(1));
    }

    /** A row that an operand has decided is not evaluated in the later ones, so that one can guard the next. */
    private static Term connect(List<Term> operands, boolean deciding) {
        List<Term> conditions = operands.stream().map(Coercions::condition).toList();
        return new Term(BOOLEAN, zone -> {
            List<Operation> operations =
                    conditions.stream().map(term -> term.newOperation(zone)).toList();
            return (batch, idle) -> connect(operations, deciding, batch, idle);
        });
    }

    private static Column connect(List<Operation> operands, boolean deciding, Batch batch, BitSet idle) {
        BitSet decided = (BitSet) idle.clone();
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
