package dev.penstock.expressions.convert;

import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Column;

/** Parses text values and appends them to a column of some type. Not thread-safe. */
@FunctionalInterface
public interface Converter {
    /**
     * Appends the rows from {@code first} up to {@code end}, none of them null. At a bad value it throws without
     * appending it.
     */
    void appendRun(TextValues values, int first, int end, Column target);

    /** Receives the error of each value that did not convert. A NULL is appended in its place. */
    @FunctionalInterface
    interface ErrorListener {
        void onError(int row, BadValueException error);
    }

    /** Appends a row for each value. */
    default void append(TextValues values, Column target, ErrorListener errors) {
        int base = target.size();

        for (int row = 0; row < values.size(); row = target.size() - base) {
            int nextNull = values.nextNull(row);
            try {
                appendRun(values, row, nextNull, target);
                if (nextNull < values.size()) {
                    target.appendNulls(values.nextValue(nextNull) - nextNull);
                }
            } catch (BadValueException error) {
                errors.onError(target.size() - base, error);
                target.appendNull();
            }
        }
    }
}
