package dev.penstock.copy.json;

import dev.penstock.copy.input.Slicer;

/** Finds the last record to start in each buffer of a file. It must be shown the buffers in order. */
final class RecordCutter implements Slicer.Boundaries {
    private final JsonLayout layout;
    private boolean inArray;

    RecordCutter(JsonLayout layout) {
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
            // Brackets mislead after a malformed line, so they are the last resort.
            if (cut > from || end - from < layout.options().maxRecordBytes()) {
                return cut;
            }
        }
        return lastByBrackets(bytes, from, end);
    }

    /**
     * No string holds a line feed, and inside a document a value always follows one of {@code , : [}. So a line that
     * opens a bracket after anything else starts a document, and only the buffer's last lines need be looked at.
     */
    private static int lastLineOfItsOwn(byte[] bytes, int from, int end) {
        int lineStart = Lines.start(bytes, from, end);
        while (lineStart > from) {
            if (startsDocument(bytes, from, lineStart, end)) {
                return lineStart;
            }
            lineStart = Lines.start(bytes, from, Tokens.beforeBlanks(bytes, from, lineStart));
        }
        return from;
    }

    static boolean startsDocument(byte[] bytes, int from, int lineStart, int end) {
        int first = Tokens.afterBlanks(bytes, lineStart, end);
        int previousEnd = Tokens.beforeBlanks(bytes, from, lineStart);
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
