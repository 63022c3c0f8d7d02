package dev.penstock.expressions.assignment;

import dev.penstock.expressions.convert.Converter;
import dev.penstock.store.columns.Column;
import java.util.List;

/** Evaluates an {@link Assignment} over batches of rows. Not thread-safe. */
@FunctionalInterface
public interface Evaluator {
    /** Appends exactly {@code rows} values. For a row that fails it appends NULL and reports one error. */
    void append(List<Column> inputsBySlot, int rows, Column target, Converter.ErrorListener errors);
}
