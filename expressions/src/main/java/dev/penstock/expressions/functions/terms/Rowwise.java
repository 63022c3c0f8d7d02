package dev.penstock.expressions.functions.terms;

import dev.penstock.expressions.text.BadValue;
import dev.penstock.store.columns.ByteStrings;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.TextColumn;
import dev.penstock.store.types.ColumnType;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates a function's arguments a column at a time, then walks their rows. */
public final class Rowwise implements Operation {
    /** Appends exactly one value, or throws a {@link BadValue} or ArithmeticException having appended none. */
    @FunctionalInterface
    public interface Step {
        void append(Row row, Column result);
    }

    /** Gives a String, byte[], Boolean, Number or ZonedDateTime. It costs an object per value, unlike a step. */
    @FunctionalInterface
    public interface Formula {
        @Nullable
        Object compute(Row row);
    }

    private final ColumnType type;
    private final List<Operation> arguments;
    private final Step step;
    private final boolean skipsNulls;
    private final Row row;
    private final BitSet skipped = new BitSet();
    private Column result;

    private Rowwise(ColumnType type, List<Term> terms, Step step, boolean skipsNulls, ZoneId zone) {
        this.type = type;
        this.arguments = new ArrayList<>();
        for (Term term : terms) {
            arguments.add(term.newOperation(zone));
        }
        this.step = step;
        this.skipsNulls = skipsNulls;
        this.row = new Row(terms, zone);
        this.result = Results.newColumn(type);
    }

    /** A function that is NULL where any argument is. Threads share the step. */
    public static Term of(ColumnType type, List<Term> arguments, Step step) {
        return new Term(type, zone -> new Rowwise(type, arguments, step, true, zone));
    }

    /** A function that is also given the rows with NULLs. */
    public static Term includingNulls(ColumnType type, List<Term> arguments, Step step) {
        return new Term(type, zone -> new Rowwise(type, arguments, step, false, zone));
    }

    /** A function that is NULL where any argument is. Threads share the formula. */
    public static Term map(ColumnType type, List<Term> arguments, Formula formula) {
        return of(type, arguments, (row, result) -> Results.append(type, formula.compute(row), result));
    }

    @Override
    public Column evaluate(Batch batch, BitSet idle) {
        skipped.clear();
        skipped.or(idle);
        for (int argument = 0; argument < arguments.size(); argument++) {
            row.columns[argument] = arguments.get(argument).evaluate(batch, idle);
            if (skipsNulls) {
                skipped.or(row.columns[argument].nulls());
            }
        }
        result = Results.emptied(result, type);
        int rows = batch.rows();
        while (result.size() < rows) {
            int next = skipped.nextSetBit(result.size());
            appendRun(next < 0 ? rows : Math.min(next, rows), batch);
            if (result.size() < rows) {
                result.appendNull();
            }
        }
        return result;
    }

    /** Stops at a row that fails. */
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
        } catch (BadValue fault) {
            batch.fail(result.size(), fault);
        } catch (ArithmeticException | DateTimeException overflow) {
            batch.fail(result.size(), row.outOfRange(type));
        }
    }
}
