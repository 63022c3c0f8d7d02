package dev.penstock.copy.json;

import java.util.List;

/**
 * How one JSON file is read: the options, plus what was inferred from its first lines.
 *
 * @param stripsArrays whether the elements of a top-level array are the records
 * @param lineByLine whether the file is JSON Lines, so that reading can resume after a malformed document
 */
record JsonLayout(JsonProjection projection, JsonOptions options, boolean stripsArrays, boolean lineByLine) {
    /** How much of the start of a file its layout, and the formats of its values, are inferred from. */
    static final int SAMPLE_BYTES = 1 << 20;

    private static final int LINES_SAMPLED = 32;

    /** What the start of a file shows of its layout. */
    record Start(boolean stripsArrays, boolean lineByLine) {
        /** Reads a sample, and adds to the notes if it infers STRIP_OUTER_ARRAY. */
        static Start of(byte[] bytes, int from, int end, JsonFormat.OuterArray outerArray, List<String> notes) {
            int first = TokenScanner.afterWhitespace(bytes, from, end);
            boolean startsWithArray = first < end && bytes[first] == '[';
            boolean inferred = outerArray == JsonFormat.OuterArray.STRIPPED_IF_FIRST && startsWithArray;
            if (inferred) {
                notes.add("Read with STRIP_OUTER_ARRAY = TRUE.");
            }
            boolean strips = inferred || outerArray == JsonFormat.OuterArray.STRIPPED;
            // Ignore a last line that the sample truncates.
            int judged = end - from < SAMPLE_BYTES ? end : LineFeeds.start(bytes, first, end);
            return new Start(strips, !(strips && startsWithArray) && looksLineByLine(bytes, first, judged));
        }
    }

    /** Whether the first lines look more like whole documents than like parts of one. */
    static boolean looksLineByLine(byte[] bytes, int from, int end) {
        int whole = 0;
        int partial = 0;
        int at = TokenScanner.afterWhitespace(bytes, from, end);
        for (int line = 0; line < LINES_SAMPLED && at < end; line++) {
            int lineEnd = LineFeeds.end(bytes, at, end);
            byte first = bytes[at];
            byte last = bytes[TokenScanner.beforeWhitespace(bytes, at, lineEnd) - 1];
            if (Brackets.opens(first) && Brackets.closes(last)) {
                whole++;
            } else if (Brackets.closes(first) || Brackets.opens(last) || last == ',') {
                partial++;
            }
            at = TokenScanner.afterWhitespace(bytes, lineEnd, end);
        }
        return whole > 0 && whole >= partial;
    }
}
