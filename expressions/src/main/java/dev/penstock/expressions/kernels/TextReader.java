package dev.penstock.expressions.kernels;

import dev.penstock.expressions.convert.Converter;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.expressions.text.Utf8;
import dev.penstock.store.columns.ByteStrings;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.TextColumn;
import java.util.Arrays;
import java.util.BitSet;

/** Runs a {@link Converter} over a text column. Not thread-safe. */
public final class TextReader {
    /** The text parsers may read this many bytes past the end of a value. */
    static final int PADDING = ByteStrings.SHORT;

    private final Converter converter;
    private final TextValues values = new TextValues();

    public TextReader(Converter converter) {
        this.converter = converter;
    }

    /** Appends a value for each row of the batch, and NULL for the skipped ones. */
    public void append(Column source, Batch batch, BitSet skipped, Column target) {
        TextColumn text = (TextColumn) source;
        int used = text.strings().dataBytes();
        byte[] bytes =
                used + PADDING <= text.bytes().length ? text.bytes() : Arrays.copyOf(text.bytes(), used + PADDING);
        values.reset(bytes, batch.rows(), Utf8.isAscii(bytes, 0, used));
        long total = 0;
        for (int row = 0; row < batch.rows(); row++) {
            if (text.isNull(row) || skipped.get(row)) {
                values.setNull(row);
            } else if (Results.isTooLarge(total)) {
                batch.fail(row, Results.batchTooLarge());
                values.setNull(row);
            } else {
                int start = text.start(row);
                int end = text.end(row);
                values.set(row, start, end);
                total += end - start;
            }
        }
        converter.append(values, target, batch::fail);
    }
}
