package dev.penstock.copy.format;

import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Column;

/**
 * The records of a slice, a window at a time. A window is small enough to stay in the processor's cache while each of
 * its fields is converted in a tight loop.
 */
public interface Records {
    /** Where a value starts: its line from the top of the slice, and its character in that line, both from 1. A format with no lines counts records. */
    record Place(long line, long character) {}

    /** Moves to the next window, rejecting its malformed records; false after the last. */
    boolean advance(Rejections rejections);

    int size();

    /** One field of each record in the window, valid until the next call. A rejected record's are null. */
    TextValues field(int index);

    /**
     * Appends a field of each record straight to a column of the field's type, as a typed format can. A value that does
     * not fit is rejected, and gets a NULL. False, with nothing done, if the field must go through {@link #field}.
     */
    default boolean appendTyped(int index, Column target, Rejections rejections) {
        return false;
    }

    /** A record as its file spells it, or as JSON, cut to about so many bytes. */
    String rawText(int row, int maxBytes);

    /** How the names in the records so far have matched the {@link Selector.Named} fields. */
    default NameMatches names() {
        return new NameMatches();
    }

    /** Whether a record of the window lacks a {@link Selector.Named} field. One that is there and null is not lacking. */
    default boolean lacks(int row, int field) {
        return false;
    }

    /** Where a field is, or for {@link Rejections#WHOLE_RECORD}, where the record's fault is. */
    Place placeOf(int row, int field);

    /** The line on which a record starts, from the top of the slice. */
    default long startLine(int row) {
        return placeOf(row, 0).line();
    }

    /** The lines passed so far. */
    long lines();

    /** The lines passed so far that held no record. */
    default long emptyLines() {
        return 0;
    }

    /** False once a record has suggested that the file is written in another way than it is being read. */
    default boolean allFit() {
        return true;
    }
}
