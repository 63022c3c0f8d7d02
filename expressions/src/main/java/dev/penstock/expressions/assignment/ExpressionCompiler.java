package dev.penstock.expressions.assignment;

import dev.penstock.expressions.binder.Binder;
import dev.penstock.expressions.convert.Converters;
import dev.penstock.expressions.convert.ValueFormats;
import dev.penstock.expressions.evaluation.KernelCompiler;
import dev.penstock.expressions.functions.Calls;
import dev.penstock.expressions.functions.Casts;
import dev.penstock.expressions.functions.Destination;
import dev.penstock.expressions.kernels.Batch;
import dev.penstock.expressions.kernels.Operation;
import dev.penstock.expressions.kernels.TextReader;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.DayOrder;
import dev.penstock.expressions.tree.Term;
import dev.penstock.expressions.types.TypeRules;
import dev.penstock.sql.tree.Expression;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Json;
import dev.penstock.store.types.ColumnType.Real;
import dev.penstock.store.types.ColumnType.Text;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.List;

/** Compiles the expressions of a COPY's select list, and column defaults, into {@link Assignment}s. */
public final class ExpressionCompiler {
    private final ZoneId zone;

    /** Timestamps that have no offset are taken to be in the zone. */
    public ExpressionCompiler(ZoneId zone) {
        this.zone = zone;
    }

    /**
     * Compiles an expression for a column. The last step, into the column's type, follows the rules of a load.
     *
     * @param formats how the file writes values. Only that last step uses them.
     * @param truncateText whether over-long text is cut to the column's length
     * @throws SqlException if the expression cannot be evaluated row by row, or does not suit the column
     */
    public Assignment compile(
            Expression expression, Inputs inputs, ColumnType target, ValueFormats formats, boolean truncateText) {
        Binder binder = new Binder(new FieldResolver(inputs), zone);
        Term term = binder.bind(expression, Destination.of(target));
        if (isLoadedAsText(term.type(), target)) {
            Term text = Casts.toText(term, zone);
            return () -> loading(
                    KernelCompiler.compile(text),
                    new TextReader(Converters.to(target, formats, () -> DayOrder.UNKNOWN, truncateText)));
        }
        Term value = binder.withPosition(() -> Casts.cast(withoutFraction(term, target), target, zone));
        return () -> copying(KernelCompiler.compile(value));
    }

    private static boolean isLoadedAsText(ColumnType source, ColumnType target) {
        return source instanceof Text
                || target instanceof Text
                || (source instanceof Json && !(target instanceof Json));
    }

    /** Makes a fraction an error for a column of whole numbers, since only an explicit cast may round it away. */
    private static Term withoutFraction(Term term, ColumnType target) {
        boolean mayHaveFraction = term.type() instanceof Real || TypeRules.scale(term.type()) > 0;
        if (!mayHaveFraction || !TypeRules.isExact(target) || TypeRules.scale(target) > 0) {
            return term;
        }
        return Calls.map(target, List.of(term), row -> {
            BigDecimal value = row.decimal(0);
            if (value.stripTrailingZeros().scale() > 0) {
                throw new BadValueException(
                        "100038",
                        "22018",
                        "Numeric value " + row.quoted(0)
                                + " has a fraction, and the column holds whole numbers. Round it with ROUND or a cast.");
            }
            return value;
        });
    }

    private static Evaluator loading(Operation text, TextReader reader) {
        return (inputs, rows, target, errors) -> {
            Batch batch = new Batch(inputs, rows);
            reader.append(text.evaluate(batch, new BitSet()), batch, batch.failed(), target);
            batch.report(errors);
        };
    }

    private static Evaluator copying(Operation value) {
        return (inputs, rows, target, errors) -> {
            Batch batch = new Batch(inputs, rows);
            batch.appendUnfailed(value.evaluate(batch, new BitSet()), target);
            batch.report(errors);
        };
    }
}
