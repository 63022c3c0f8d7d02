package dev.penstock.expressions.convert;

import dev.penstock.expressions.text.BadValue;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Column;

/** Turns a run of text values into a column's type. For one thread at a time. */
@FunctionalInterface
public interface Converter {
    /** Appends the rows from {@code first} up to {@code end}, none of them null. Throws at a bad one, unappended. */
    void appendRun(TextValues values, int first, int end, Column target);

    /** Told of each value that did not convert, for which a NULL was appended. */
    @FunctionalInterface
    interface Faults {
        void found(int row, BadValue fault);
    }

    /** Appends a row for each value. */
    default void append(TextValues values, Column target, Faults faults) {
        int base = target.size();

        for (int row = 0; row < values.size(); row = target.size() - base) {
            int nextNull = values.nextNull(row);
            try {
                appendRun(values, row, nextNull, target);
                if (nextNull < values.size()) {
                    target.appendNulls(values.nextValue(nextNull) - nextNull);
                }
            } catch (BadValue fault) {
                faults.found(target.size() - base, fault);
                target.appendNull();
            }
        }
    }
}
