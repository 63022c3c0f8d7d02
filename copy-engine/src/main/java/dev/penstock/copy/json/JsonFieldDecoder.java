package dev.penstock.copy.json;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Bytes;
import dev.penstock.store.types.ColumnType;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Turns one field's slots into values. They point into the slice, unless any needs unescaping or minifying: then all
 * are copied.
 */
final class JsonFieldDecoder {
    private final byte[] bytes;
    private final JsonProjection projection;
    private final JsonOptions options;
    private final DocumentParser parser;
    private final BitSet rowsToMinify;
    private final JsonMinifier minifier;
    private final TextValues values = new TextValues();
    private byte[] copies = new byte[0];

    JsonFieldDecoder(byte[] bytes, JsonLayout layout, DocumentParser parser, BitSet rowsToMinify) {
        this.bytes = bytes;
        this.projection = layout.projection();
        this.options = layout.options();
        this.parser = parser;
        this.rowsToMinify = rowsToMinify;
        this.minifier = new JsonMinifier(bytes, options, parser.replaced);
    }

    TextValues decode(int index, int rows) {
        RecordShape.Field field = projection.shape.fields().get(index);
        int slot = projection.slotOf(index);
        if (field.type() instanceof ColumnType.Json) {
            decodeJson(slot, rows);
            return values;
        }
        if (options.octal() || !takeScalars(slot, rows, true)) {
            decodeText(slot, rows);
        }
        if (field.selector() instanceof Selector.Named
                && (options.trimSpace() || !options.nullTexts().isEmpty())) {
            applyTextRules();
        }
        return values;
    }

    private void decodeJson(int firstSlot, int rows) {
        values.reset(bytes, rows, false);
        values.markCheckedJson();
        boolean stripsNull = options.stripNulls() && firstSlot != projection.root.slot;
        boolean copying = options.stripNulls() || !rowsToMinify.isEmpty();
        int used = 0;
        for (int row = 0; row < rows; row++) {
            long slot = parser.slots[firstSlot + row * projection.width()];
            int start = DocumentParser.start(slot);
            int end = DocumentParser.end(slot);
            if (slot == 0 || (stripsNull && bytes[start] == 'n')) {
                values.setNull(row);
            } else if (copying) {
                used = copyJson(row, start, end, used);
            } else {
                values.set(row, start, end);
            }
        }
        values.moveTo(copying ? copies : bytes);
    }

    /** The fast path: points the values into the slice, or returns false if any needs rewriting. */
    private boolean takeScalars(int firstSlot, int rows, boolean ascii) {
        values.reset(bytes, rows, ascii);
        long[] slots = parser.slots;
        int width = projection.width();
        long unfit = ascii ? DocumentParser.NOT_PLAIN : DocumentParser.ESCAPED;
        for (int row = 0, index = firstSlot; row < rows; row++, index += width) {
            long slot = slots[index];
            if ((slot & unfit) != 0) {
                return ascii && takeScalars(firstSlot, rows, false);
            }
            int start = DocumentParser.start(slot);
            byte first = bytes[start];
            if (slot == 0 || first == 'n') {
                values.setNull(row);
            } else if (first == '"') {
                values.set(row, start + 1, DocumentParser.end(slot) - 1);
            } else if (Brackets.opens(first)) {
                return false;
            } else {
                values.set(row, start, DocumentParser.end(slot));
            }
        }
        return true;
    }

    private void decodeText(int firstSlot, int rows) {
        values.reset(bytes, rows, false);
        int used = 0;
        for (int row = 0; row < rows; row++) {
            long slot = parser.slots[firstSlot + row * projection.width()];
            int start = DocumentParser.start(slot);
            int end = DocumentParser.end(slot);
            if (slot == 0 || bytes[start] == 'n') {
                values.setNull(row);
            } else if (bytes[start] != '"' && TokenScanner.nonFiniteAt(bytes, start) > 0) {
                used = copy(row, start, end, used);
            } else if (bytes[start] != '"') {
                used = copyJson(row, start, end, used);
            } else if ((slot & DocumentParser.ESCAPED) == 0) {
                used = copy(row, start + 1, end - 1, used);
            } else {
                reserve(used + end - start);
                used = set(row, used, Escapes.unescape(bytes, start + 1, end - 1, copies, used));
            }
        }
        values.moveTo(copies);
    }

    private int copyJson(int row, int start, int end, int used) {
        if (!options.stripNulls() && !rowsToMinify.get(row)) {
            return copy(row, start, end, used);
        }
        reserve(used + JsonMinifier.maxLength(end - start));
        return set(row, used, minifier.write(start, end, copies, used));
    }

    private int copy(int row, int start, int end, int used) {
        reserve(used + end - start);
        System.arraycopy(bytes, start, copies, used, end - start);
        return set(row, used, used + end - start);
    }

    private int set(int row, int start, int end) {
        values.set(row, start, end);
        return end;
    }

    private void reserve(int length) {
        copies = Bytes.withCapacity(copies, length + SliceBuffer.PADDING);
    }

    private void applyTextRules() {
        byte[] text = values.bytes();
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                continue;
            }
            int start = values.start(row);
            int end = values.end(row);
            if (options.trimSpace()) {
                start = TokenScanner.afterWhitespace(text, start, end);
                end = TokenScanner.beforeWhitespace(text, start, end);
                values.set(row, start, end);
            }
            for (byte[] nullText : options.nullTexts()) {
                if (nullText.length == end - start && Arrays.equals(nullText, 0, nullText.length, text, start, end)) {
                    values.setNull(row);
                }
            }
        }
    }
}
