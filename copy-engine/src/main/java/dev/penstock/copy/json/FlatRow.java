package dev.penstock.copy.json;

import dev.penstock.copy.format.Records.SourcePosition;
import dev.penstock.expressions.text.BadValueException;
import org.jspecify.annotations.Nullable;

/**
 * One record of a flattened file, as the thread that reads the file finds it.
 *
 * @param index of the element or member, from 0
 * @param length of its text, which for a member of an object has the key first
 * @param valueAt where in that text the value starts
 * @param position where that text starts, or for a malformed document, where the error is
 * @param error what is wrong with a malformed document
 */
record FlatRow(
        Kind kind,
        Document document,
        long index,
        int length,
        int valueAt,
        SourcePosition position,
        @Nullable BadValueException error) {

    enum Kind {
        ELEMENT,
        /** The one row, under OUTER, of a document with nothing to flatten. */
        EMPTY,
        /** No row, unless the document's wrapper proves to be invalid. */
        CHECK,
        MALFORMED
    }

    /**
     * The document that rows come from.
     *
     * @param number from 1 in each file
     * @param wrapper null while it is not known
     * @param hasOwnLine whether it is one line of JSON Lines, so that a syntax error casts no doubt on other documents
     * @param isLarge whether it is too large to hold, so that an error in its wrapper fails the file
     */
    record Document(long number, @Nullable Wrapper wrapper, boolean hasOwnLine, boolean isLarge) {}
}
