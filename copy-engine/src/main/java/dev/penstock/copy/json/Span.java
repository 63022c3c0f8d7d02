package dev.penstock.copy.json;

import dev.penstock.copy.input.SliceBuffer;

/**
 * A run of whole records. A zero byte follows it, which no token may hold, so no scan needs to check for the end.
 *
 * @param startsInArray whether it follows a comma of an outer array
 * @param charactersBefore how much of its first line is in earlier spans
 */
record Span(byte[] bytes, int from, int end, boolean startsInArray, Ending ending, long charactersBefore) {
    enum Ending {
        END_OF_FILE,
        BETWEEN_DOCUMENTS,
        /** After a comma of an outer array. */
        IN_ARRAY,
        /** No record ended within the limit, and nothing more will be read. */
        OVERLONG
    }

    /** Bytes that must not be changed, as a file of their own. */
    static Span whole(byte[] bytes, int from, int end) {
        if (bytes.length - end >= SliceBuffer.PADDING && bytes[end] == 0) {
            return new Span(bytes, from, end, false, Ending.END_OF_FILE, 0);
        }
        byte[] copy = new byte[end - from + SliceBuffer.PADDING];
        System.arraycopy(bytes, from, copy, 0, end - from);
        return new Span(copy, 0, end - from, false, Ending.END_OF_FILE, 0);
    }
}
