package dev.penstock.copy.json;

/**
 * How one JSON file is read: the options, plus what was inferred from its first lines.
 *
 * @param stripsArrays whether the elements of a top-level array are the records
 * @param lineByLine whether the file is JSON Lines, so that reading can resume after a malformed document
 */
record JsonLayout(JsonProjection projection, JsonOptions options, boolean stripsArrays, boolean lineByLine) {
    private static final int LINES_SAMPLED = 32;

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
