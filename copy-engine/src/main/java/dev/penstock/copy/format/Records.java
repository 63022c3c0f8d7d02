package dev.penstock.copy.format;

import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Column;
import org.jspecify.annotations.Nullable;

/**
 * An iterator over the records of a slice, one window (a small batch) at a time. A window is small enough to stay in
 * the CPU cache while each of its fields is converted in a tight loop.
 */
public interface Records {
    /**
     * The 1-based line (within the slice) and character at which a value starts. A format with no lines counts records
     * instead.
     */
    record SourcePosition(long line, long character) {}

    /** Moves to the next window, rejecting its malformed records; false after the last. */
    boolean advance(Rejections rejections);

    int size();

    /** One field's values for the whole window, valid until the next call. A rejected record's value is null. */
    TextValues field(int index);

    /**
     * The fast path for typed formats: appends a field's values straight to a column of its type. A value that does not
     * fit is rejected and becomes NULL. Returns false, with nothing appended, if {@link #field} must be used.
     */
    default boolean appendTyped(int index, Column target, Rejections rejections) {
        return false;
    }

    /** A record's text as in the file, or as JSON for a binary format, truncated to about {@code maxBytes}. */
    String rawText(int row, int maxBytes);

    /** How the names in the records so far have matched the {@link Selector.Named} fields. */
    default NameMatches names() {
        return new NameMatches();
    }

    /**
     * Whether a record of the window lacks a {@link Selector.Named} field. One that is there and null is not lacking.
     */
    default boolean lacks(int row, int field) {
        return false;
    }

    /** The position of a field, or for {@link Rejections#WHOLE_RECORD}, of the record's error. */
    SourcePosition positionOf(int row, int field);

    /** The line on which a record starts, from the top of the slice. */
    default long startLine(int row) {
        return positionOf(row, 0).line();
    }

    /** A sentence that ends a record's errors, where its line is not enough to find it. */
    default @Nullable String origin(int row) {
        return null;
    }

    /** The number of lines read so far. */
    long lines();

    /** The number of empty lines skipped so far. */
    default long emptyLines() {
        return 0;
    }

    /** False once a record has suggested that the file is in a different dialect from the one being used. */
    default boolean allFit() {
        return true;
    }
}
