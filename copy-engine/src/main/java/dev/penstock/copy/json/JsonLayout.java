package dev.penstock.copy.json;

/**
 * How one file is read.
 *
 * @param stripsArrays whether the elements of a top-level array are the records
 * @param lineByLine whether the file has a document to a line, so that reading can go on after a malformed one
 */
record JsonLayout(Selection selection, JsonOptions options, boolean stripsArrays, boolean lineByLine) {
    private static final int LINES_JUDGED = 32;

    /** Whether the first lines look more like whole documents than like parts of one. */
    static boolean looksLineByLine(byte[] bytes, int from, int end) {
        int whole = 0;
        int partial = 0;
        int at = Tokens.afterBlanks(bytes, from, end);
        for (int line = 0; line < LINES_JUDGED && at < end; line++) {
            int lineEnd = Lines.end(bytes, at, end);
            byte first = bytes[at];
            byte last = bytes[Tokens.beforeBlanks(bytes, at, lineEnd) - 1];
            if (Brackets.opens(first) && Brackets.closes(last)) {
                whole++;
            } else if (Brackets.closes(first) || Brackets.opens(last) || last == ',') {
                partial++;
            }
            at = Tokens.afterBlanks(bytes, lineEnd, end);
        }
        return whole > 0 && whole >= partial;
    }
}
