package dev.penstock.expressions.functions;

import dev.penstock.expressions.convert.Converter;
import dev.penstock.store.columns.Column;
import java.util.List;

/** Computes an {@link Assignment}, for one thread at a time. */
@FunctionalInterface
public interface Evaluator {
    /** Appends exactly {@code rows} values. A row that fails gets a NULL and one fault. */
    void append(List<Column> inputsBySlot, int rows, Column target, Converter.Faults faults);
}
