package dev.penstock.store.columns;

import dev.penstock.store.types.ColumnType;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;

/** A single value that is not NULL, stored in a definition as the bytes that a column holds for it. */
public record Constant(String base64) {
    public static Constant of(Column column, int row) {
        byte[] bytes;
        if (column instanceof FixedColumn fixed) {
            bytes = Arrays.copyOfRange(fixed.values(), row * fixed.width(), (row + 1) * fixed.width());
        } else if (column instanceof TextColumn text) {
            bytes = Arrays.copyOfRange(text.bytes(), text.start(row), text.end(row));
        } else {
            bytes = new byte[] {(byte) (((BooleanColumn) column).get(row) ? 1 : 0)};
        }
        return new Constant(Base64.getEncoder().encodeToString(bytes));
    }

    /**
     * Returns a read-only column in which every row holds the value. The type must be the one that it was taken from.
     */
    public Column repeat(ColumnType type, int rows) {
        byte[] bytes = Base64.getDecoder().decode(base64);
        int width = FixedColumn.widthOf(type);
        if (width > 0) {
            byte[] values = new byte[rows * width];
            for (int row = 0; row < rows; row++) {
                System.arraycopy(bytes, 0, values, row * width, width);
            }
            return new FixedColumn(width, values, rows, new BitSet());
        }
        if (type instanceof ColumnType.Bool) {
            BitSet values = new BitSet();
            values.set(0, rows, bytes[0] == 1);
            return new BooleanColumn(values, rows, new BitSet());
        }
        ByteStrings only = new ByteStrings();
        only.append(bytes, 0, bytes.length);
        return new TextColumn(only, new byte[rows * Short.BYTES], rows, new BitSet());
    }
}
