package dev.penstock.expressions.kernels;

import dev.penstock.expressions.text.BadValueException;
import dev.penstock.store.columns.ByteStrings;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.time.DateTimeException;
import java.util.BitSet;
import java.util.List;

/** The usual kind of kernel: it evaluates the arguments a column at a time, then computes the result row by row. */
public final class Rowwise implements Operation {
    /** Appends exactly one value, or appends none and throws a {@link BadValueException} or an ArithmeticException. */
    @FunctionalInterface
    public interface Step {
        void append(Row row, Column result);
    }

    private final ColumnType type;
    private final List<Operation> arguments;
    private final Step step;
    private final boolean propagatesNulls;
    private final Row row;
    private final BitSet nullRows = new BitSet();
    private Column result;

    /** If {@code propagatesNulls}, a row with a NULL argument is NULL and is not passed to the step. */
    public Rowwise(ColumnType type, Row row, List<Operation> arguments, Step step, boolean propagatesNulls) {
        this.type = type;
        this.arguments = arguments;
        this.step = step;
        this.propagatesNulls = propagatesNulls;
        this.row = row;
        this.result = Results.newColumn(type);
    }

    @Override
    public Column evaluate(Batch batch, BitSet skipped) {
        nullRows.clear();
        nullRows.or(skipped);
        for (int argument = 0; argument < arguments.size(); argument++) {
            row.columns[argument] = arguments.get(argument).evaluate(batch, skipped);
            if (propagatesNulls) {
                nullRows.or(row.columns[argument].nulls());
            }
        }
        result = Results.emptied(result, type);
        int rows = batch.rows();
        while (result.size() < rows) {
            int next = nullRows.nextSetBit(result.size());
            appendRun(next < 0 ? rows : Math.min(next, rows), batch);
            if (result.size() < rows) {
                result.appendNull();
            }
        }
        return result;
    }

    /** Appends the rows up to {@code end}, and stops early at a row that fails. */
    private void appendRun(int end, Batch batch) {
        ByteStrings strings = result instanceof TextColumn text ? text.strings() : null;
        try {
            for (int index = result.size(); index < end; index++) {
                if (strings != null && Results.isTooLarge(strings.dataBytes())) {
                    throw Results.batchTooLarge();
                }
                row.index = index;
                step.append(row, result);
            }
        } catch (BadValueException error) {
            batch.fail(result.size(), error);
        } catch (ArithmeticException | DateTimeException overflow) {
            batch.fail(result.size(), row.outOfRange(type));
        }
    }
}
