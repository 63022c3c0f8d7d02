package dev.penstock.expressions.functions;

import dev.penstock.expressions.convert.Converter;
import dev.penstock.expressions.functions.library.Library;
import dev.penstock.expressions.functions.terms.Batch;
import dev.penstock.expressions.functions.terms.Casts;
import dev.penstock.expressions.functions.terms.Operation;
import dev.penstock.expressions.functions.terms.Results;
import dev.penstock.expressions.functions.terms.Term;
import dev.penstock.store.columns.Column;
import dev.penstock.store.types.ColumnType;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** The functions, operators and casts of transformations, for whoever has columns to run them on. */
public final class Kernels {
    static final Library LIBRARY = new Library();

    /** An argument of a function. Formats, date parts and scales have to be constants. */
    public sealed interface Argument {
        record Values(ColumnType type) implements Argument {}

        record TextConstant(String value) implements Argument {}

        record NumberConstant(BigDecimal value) implements Argument {}
    }

    /** A function whose argument types are settled. Immutable, and shared among threads. */
    public interface Bound {
        ColumnType type();

        Kernel newKernel();
    }

    /** For one thread at a time. */
    @FunctionalInterface
    public interface Kernel {
        /**
         * Computes a value for each row, and NULL and one fault for a row that fails. The result holds until the next
         * call, and may be one of the arguments.
         *
         * @param columns one for each argument that is not a constant, in order
         */
        Column apply(List<Column> columns, int rows, Converter.Faults faults);
    }

    private Kernels() {}

    /** The functions' names in upper case, and the operators' symbols, such as {@code +} and {@code <=}. */
    public static Set<String> names() {
        return LIBRARY.names();
    }

    /** Binds a function or operator, or throws a {@link SqlException} if it is unknown or its arguments are wrong. */
    public static Bound bind(String name, List<Argument> arguments, ZoneId zone) {
        List<Term> terms = new ArrayList<>();
        int slot = 0;
        for (Argument argument : arguments) {
            if (argument instanceof Argument.Values values) {
                terms.add(Term.input(slot++, values.type()));
            } else if (argument instanceof Argument.TextConstant text) {
                terms.add(Term.text(text.value()));
            } else {
                terms.add(Term.number(((Argument.NumberConstant) argument).value()));
            }
        }
        return new BoundTerm(LIBRARY.call(name, terms), zone);
    }

    /** Binds CAST, or if lenient, TRY_CAST. */
    public static Bound bindCast(ColumnType source, ColumnType target, boolean lenient, ZoneId zone) {
        Term operand = Term.input(0, source);
        return new BoundTerm(
                lenient ? operand.attempt(value -> Casts.cast(value, target)) : Casts.cast(operand, target), zone);
    }

    private record BoundTerm(Term term, ZoneId zone) implements Bound {
        @Override
        public ColumnType type() {
            return term.type();
        }

        @Override
        public Kernel newKernel() {
            Operation operation = term.newOperation(zone);
            return (columns, rows, faults) -> {
                Batch batch = new Batch(columns, rows);
                Column result = operation.evaluate(batch, new BitSet());
                if (!batch.failed().isEmpty()) {
                    Column computed = result;
                    result = Results.newColumn(type());
                    batch.appendUnfailed(computed, result);
                }
                batch.report(faults);
                return result;
            };
        }
    }
}
