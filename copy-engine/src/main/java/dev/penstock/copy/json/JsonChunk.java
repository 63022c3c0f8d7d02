package dev.penstock.copy.json;

import dev.penstock.copy.input.SliceBuffer;

/**
 * A byte range of whole JSON records. A zero byte follows it as a sentinel, so that scans need no bounds checks.
 *
 * @param startsInArray whether it follows a comma of an outer array
 * @param charactersBefore the number of characters of its first line that are in earlier chunks
 */
record JsonChunk(byte[] bytes, int from, int end, boolean startsInArray, Ending ending, long charactersBefore) {
    enum Ending {
        END_OF_FILE,
        BETWEEN_DOCUMENTS,
        /** After a comma of an outer array. */
        IN_ARRAY,
        /** No record ended within the limit, and nothing more will be read. */
        OVERLONG
    }

    /** Wraps bytes as a complete file. They are copied unless padding and the sentinel already follow them. */
    static JsonChunk whole(byte[] bytes, int from, int end) {
        if (bytes.length - end >= SliceBuffer.PADDING && bytes[end] == 0) {
            return new JsonChunk(bytes, from, end, false, Ending.END_OF_FILE, 0);
        }
        byte[] copy = new byte[end - from + SliceBuffer.PADDING];
        System.arraycopy(bytes, from, copy, 0, end - from);
        return new JsonChunk(copy, 0, end - from, false, Ending.END_OF_FILE, 0);
    }
}
