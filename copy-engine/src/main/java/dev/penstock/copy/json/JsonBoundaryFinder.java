package dev.penstock.copy.json;

import dev.penstock.copy.input.Slicer;

/**
 * Finds the start of the last record in each buffer of a JSON file. It is stateful, and must get the buffers in order.
 */
final class JsonBoundaryFinder implements Slicer.Boundaries {
    private final JsonLayout layout;
    private boolean inArray;

    JsonBoundaryFinder(JsonLayout layout) {
        this.layout = layout;
    }

    /** Whether the last cut was between two elements of an outer array. */
    boolean isInArray() {
        return inArray;
    }

    @Override
    public int find(byte[] bytes, int from, int end) {
        if (layout.lineByLine() && !inArray) {
            int cut = lastLineOfItsOwn(bytes, from, end);
            // Bracket matching is unreliable after a malformed line, so use it only as a last resort.
            if (cut > from || end - from < layout.options().maxRecordBytes()) {
                return cut;
            }
        }
        return lastByBrackets(bytes, from, end);
    }

    /**
     * The fast path for JSON Lines. A string cannot contain a line feed, and a nested value always follows one of
     * {@code , : [}. So a line that opens a bracket after anything else starts a document.
     */
    private static int lastLineOfItsOwn(byte[] bytes, int from, int end) {
        int lineStart = LineFeeds.start(bytes, from, end);
        while (lineStart > from) {
            if (startsDocument(bytes, from, lineStart, end)) {
                return lineStart;
            }
            lineStart = LineFeeds.start(bytes, from, TokenScanner.beforeWhitespace(bytes, from, lineStart));
        }
        return from;
    }

    static boolean startsDocument(byte[] bytes, int from, int lineStart, int end) {
        int first = TokenScanner.afterWhitespace(bytes, lineStart, end);
        int previousEnd = TokenScanner.beforeWhitespace(bytes, from, lineStart);
        return first < end
                && Brackets.opens(bytes[first])
                && (previousEnd == from || ",:[".indexOf(bytes[previousEnd - 1]) < 0);
    }

    private int lastByBrackets(byte[] bytes, int from, int end) {
        int cut = from;
        boolean inside = inArray;
        boolean afterBracket = false;
        int at = from;
        while (at < end - 1) {
            byte next = bytes[at];
            if (!inside && afterBracket && Brackets.opens(next)) {
                cut = at;
                inArray = false;
            }
            if (next == '"') {
                at = Brackets.afterString(bytes, at, end);
            } else if (layout.stripsArrays() && next == (inside ? ']' : '[')) {
                inside = !inside;
                afterBracket = true;
                at++;
            } else if (Brackets.opens(next)) {
                at = Brackets.afterContainer(bytes, at, end);
                afterBracket = true;
            } else {
                at++;
                if (next == (inside ? ',' : '\n')) {
                    cut = at;
                    inArray = inside;
                    afterBracket = false;
                }
            }
        }
        return cut;
    }
}
