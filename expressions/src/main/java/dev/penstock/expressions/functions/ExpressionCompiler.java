package dev.penstock.expressions.functions;

import dev.penstock.expressions.convert.Converters;
import dev.penstock.expressions.convert.ValueFormats;
import dev.penstock.expressions.functions.terms.Batch;
import dev.penstock.expressions.functions.terms.Casts;
import dev.penstock.expressions.functions.terms.Operation;
import dev.penstock.expressions.functions.terms.Rowwise;
import dev.penstock.expressions.functions.terms.Term;
import dev.penstock.expressions.functions.terms.TextReader;
import dev.penstock.expressions.functions.terms.TypeRules;
import dev.penstock.expressions.text.BadValue;
import dev.penstock.expressions.text.DayOrder;
import dev.penstock.sql.tree.Expression;
import dev.penstock.store.types.ColumnType;
import dev.penstock.store.types.ColumnType.Json;
import dev.penstock.store.types.ColumnType.Real;
import dev.penstock.store.types.ColumnType.Text;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.List;

/** Compiles the expressions of a COPY's select list, to be evaluated a column at a time. */
public final class ExpressionCompiler {
    private final ZoneId zone;

    /** The zone is where timestamps with no offset are. */
    public ExpressionCompiler(ZoneId zone) {
        this.zone = zone;
    }

    /**
     * Compiles an expression for a column. The last step, into the column's type, follows the rules of a load.
     *
     * @param formats how the file spells values, which only that last step heeds
     * @param truncateText whether over-long text is cut to the column's length
     * @throws SqlException if the expression cannot be evaluated row by row, or does not suit the column
     */
    public Assignment compile(
            Expression expression, Inputs inputs, ColumnType target, ValueFormats formats, boolean truncateText) {
        TermBuilder builder = new TermBuilder(inputs, target);
        Term term = builder.build(expression);
        if (isLoadedAsText(term.type(), target)) {
            Term text = Casts.spell(term);
            return () -> loading(
                    text.newOperation(zone),
                    new TextReader(Converters.to(target, formats, () -> DayOrder.UNKNOWN, truncateText)));
        }
        Term value = builder.located(() -> Casts.cast(withoutFraction(term, target), target));
        return () -> copying(value.newOperation(zone));
    }

    private static boolean isLoadedAsText(ColumnType source, ColumnType target) {
        return source instanceof Text
                || target instanceof Text
                || (source instanceof Json && !(target instanceof Json));
    }

    /** Only an explicit cast rounds to a whole number. */
    private static Term withoutFraction(Term term, ColumnType target) {
        boolean mayHaveFraction = term.type() instanceof Real || TypeRules.scale(term.type()) > 0;
        if (!mayHaveFraction || !TypeRules.isExact(target) || TypeRules.scale(target) > 0) {
            return term;
        }
        return Rowwise.map(target, List.of(term), row -> {
            BigDecimal value = row.decimal(0);
            if (value.stripTrailingZeros().scale() > 0) {
                throw new BadValue(
                        "100038",
                        "22018",
                        "Numeric value " + row.quoted(0)
                                + " has a fraction, and the column holds whole numbers. Round it with ROUND or a cast.");
            }
            return value;
        });
    }

    private static Evaluator loading(Operation text, TextReader reader) {
        return (inputs, rows, target, faults) -> {
            Batch batch = new Batch(inputs, rows);
            reader.append(text.evaluate(batch, new BitSet()), batch, batch.failed(), target);
            batch.report(faults);
        };
    }

    private static Evaluator copying(Operation value) {
        return (inputs, rows, target, faults) -> {
            Batch batch = new Batch(inputs, rows);
            batch.appendUnfailed(value.evaluate(batch, new BitSet()), target);
            batch.report(faults);
        };
    }
}
