package dev.penstock.copy.json;

import dev.penstock.expressions.text.BadValueException;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Parses one part of each flattened record of a window (its element, its key or its wrapper) into that part's slots. */
final class FlatPartParser {
    final DocumentParser parser;
    final JsonFieldDecoder decoder;
    final JsonProjection projection;

    // What the last parse found.
    @Nullable
    BadValueException error;

    int errorAt;
    boolean hadLineFeeds;

    private final byte[] bytes;
    private final JsonOptions options;
    private final int width;
    private final BitSet rowsToMinify = new BitSet();

    FlatPartParser(FlatLayout.Part part, byte[] bytes, int maxRows) {
        this.bytes = bytes;
        this.options = part.layout().options();
        this.projection = part.layout().projection();
        this.width = projection.width();
        this.parser = new DocumentParser(bytes, projection, options);
        this.decoder = new JsonFieldDecoder(bytes, part.layout(), parser, rowsToMinify);
        parser.slots = new long[maxRows * width];
    }

    /** Makes all of a row's values NULL. */
    void clear(int row) {
        Arrays.fill(parser.slots, row * width, (row + 1) * width, 0);
        rowsToMinify.clear(row);
    }

    /**
     * Parses the value in a range that a zero byte follows. A key is followed by its value, so for one the end is not
     * checked. False if there is an {@link #error}.
     */
    boolean parse(int row, int from, int to, boolean isKey, boolean syntaxFailsFile) {
        clear(row);
        TokenScanner tokens = parser.tokens;
        long spacing = tokens.spacing;
        tokens.rowError = null;
        try {
            int end = parser.parse(from, row * width);
            if (end != to && !isKey) {
                throw new JsonSyntaxException(JsonSyntaxException.Kind.COMMA_OR_BRACKET, end);
            }
            error = tokens.rowError;
            errorAt = tokens.rowErrorAt;
        } catch (JsonSyntaxException malformed) {
            JsonChunk chunk = new JsonChunk(bytes, from, to, false, JsonChunk.Ending.BETWEEN_DOCUMENTS, 0);
            errorAt = Math.min(malformed.at, to);
            error = new JsonErrors(chunk, options, from, true, syntaxFailsFile)
                    .of(new JsonSyntaxException(malformed.kind, errorAt));
        }
        hadLineFeeds = TokenScanner.lineFeeds(tokens.spacing - spacing) > 0;
        if (tokens.spacing != spacing) {
            rowsToMinify.set(row);
        }
        return error == null;
    }

    void copy(int fromRow, int toRow) {
        System.arraycopy(parser.slots, fromRow * width, parser.slots, toRow * width, width);
        rowsToMinify.set(toRow, rowsToMinify.get(fromRow));
    }

    long slot(int row, int field) {
        return parser.slots[row * width + projection.slotOf(field)];
    }
}
