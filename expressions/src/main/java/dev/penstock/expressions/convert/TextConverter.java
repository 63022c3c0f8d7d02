package dev.penstock.expressions.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.expressions.text.Utf8;
import dev.penstock.store.columns.Column;
import dev.penstock.store.columns.TextColumn;

/** Copies text into a column after checking that it is valid UTF-8 and short enough. */
record TextConverter(int maxCharacters, boolean truncate) implements Converter {
    @Override
    public void appendRun(TextValues values, int first, int end, Column target) {
        byte[] bytes = values.bytes();
        for (int row = first; row < end; row++) {
            // Values that are already in the column's dictionary have passed the checks.
            row = values.appendKnownTo((TextColumn) target, row, end);
            if (row == end) {
                return;
            }
            int from = values.start(row);
            int to = values.end(row);
            if (!values.isAscii()) {
                Utf8.check(bytes, from, to);
            }
            ((TextColumn) target)
                    .append(bytes, from, to - from <= maxCharacters ? to : endWithinLength(bytes, from, to));
        }
    }

    private int endWithinLength(byte[] bytes, int from, int to) {
        if (Utf8.characters(bytes, from, to) <= maxCharacters) {
            return to;
        }
        if (!truncate) {
            throw new BadValueException(
                    "100074",
                    "54000",
                    "User character length limit (" + maxCharacters + ") exceeded by string "
                            + BadValueException.quote(bytes, from, to)
                            + ". Declare a longer column, or set TRUNCATECOLUMNS = TRUE.");
        }
        String text = new String(bytes, from, to - from, UTF_8);
        return from
                + text.substring(0, text.offsetByCodePoints(0, maxCharacters)).getBytes(UTF_8).length;
    }
}
