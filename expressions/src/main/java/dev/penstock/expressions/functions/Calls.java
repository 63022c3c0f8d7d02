package dev.penstock.expressions.functions;

import static dev.penstock.expressions.types.TypeRules.BOOLEAN;
import static dev.penstock.expressions.types.TypeRules.DATE;
import static dev.penstock.expressions.types.TypeRules.REAL;

import dev.penstock.expressions.convert.Converter;
import dev.penstock.expressions.evaluation.KernelCompiler;
import dev.penstock.expressions.kernels.Operation;
import dev.penstock.expressions.kernels.Results;
import dev.penstock.expressions.kernels.Row;
import dev.penstock.expressions.kernels.Rowwise;
import dev.penstock.expressions.kernels.TextReader;
import dev.penstock.expressions.tree.Call;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.DuckDbTypes;
import dev.penstock.store.columns.BooleanColumn;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.FixedColumn;
import dev.penstock.store.types.ColumnType;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds the {@link Call}s that function definitions return, from a lambda that computes one row. */
public final class Calls {
    /** Returns a String, byte[], Boolean, Number, ZonedDateTime or null. Unlike a step, it allocates for each value. */
    @FunctionalInterface
    public interface Formula {
        @Nullable
        Object compute(Row row);
    }

    private Calls() {}

    /** A call that is NULL where any argument is. Threads share the step. */
    static Call of(ColumnType type, List<Term> arguments, Rowwise.Step step) {
        return new Call(type, arguments, operands -> new Rowwise(type, new Row(arguments), operands, step, true));
    }

    /** A call whose step is also given the rows that have a NULL argument. */
    static Call includingNulls(ColumnType type, List<Term> arguments, Rowwise.Step step) {
        return new Call(type, arguments, operands -> new Rowwise(type, new Row(arguments), operands, step, false));
    }

    /** A call that is NULL where any argument is. Threads share the formula. */
    public static Call map(ColumnType type, List<Term> arguments, Formula formula) {
        return of(type, arguments, (row, result) -> Results.append(type, formula.compute(row), result));
    }

    /** A call whose formula is also given the rows that have a NULL argument. */
    static Call mapIncludingNulls(ColumnType type, List<Term> arguments, Formula formula) {
        return includingNulls(type, arguments, (row, result) -> Results.append(type, formula.compute(row), result));
    }

    /** A call whose result is a whole number, or the count that a date, time or timestamp is stored as. */
    static Call ofLong(ColumnType type, List<Term> arguments, ToLongFunction<Row> function) {
        return type.equals(DATE)
                ? of(
                        type,
                        arguments,
                        (row, result) -> ((FixedColumn) result).appendInt(Math.toIntExact(function.applyAsLong(row))))
                : of(type, arguments, (row, result) -> ((FixedColumn) result).appendLong(function.applyAsLong(row)));
    }

    static Call ofDouble(List<Term> arguments, ToDoubleFunction<Row> function) {
        return of(REAL, arguments, (row, result) -> ((FixedColumn) result).appendDouble(function.applyAsDouble(row)));
    }

    /** A BOOLEAN call that raises no error. */
    static Call test(List<Term> arguments, Predicate<Row> test) {
        return of(BOOLEAN, arguments, (row, result) -> ((BooleanColumn) result).append(test.test(row)))
                .neverFailing();
    }

    /** The same values under a type that columns store in the same way. */
    public static Call retyped(Term term, ColumnType type) {
        String duckDbType = DuckDbTypes.name(type);
        return new Call(type, List.of(term), operands -> operands.get(0))
                .withSql(duckDbType.equals(DuckDbTypes.name(term.type())) ? "{0}" : "{0}::" + duckDbType)
                .neverFailing();
    }

    /** Parses text with a converter, which is made anew for each thread. */
    static Call converting(Term text, ColumnType type, Supplier<Converter> converter) {
        return new Call(type, List.of(text), operands -> {
            TextReader reader = new TextReader(converter.get());
            Column result = Results.newColumn(type);
            return (batch, skipped) -> {
                result.truncate(0);
                reader.append(operands.get(0).evaluate(batch, skipped), batch, skipped, result);
                return result;
            };
        });
    }

    /** A conversion of a value that gives NULL where it would fail. An error in the value itself is still raised. */
    public static Term orNull(Term value, UnaryOperator<Term> conversion) {
        Term converted = conversion.apply(new Term.Input(value.type(), 0));
        return new Call(converted.type(), List.of(value), operands -> {
                    Operation operation = KernelCompiler.compile(converted);
                    return (batch, skipped) -> operation.evaluate(
                            batch.ignoringErrors(operands.get(0).evaluate(batch, skipped)), skipped);
                })
                .neverFailing();
    }
}
