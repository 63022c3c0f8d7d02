package dev.penstock.store.columns;

import dev.penstock.store.types.ColumnType;
import java.util.BitSet;
import java.util.List;

/** Rows held as columns of equal length: the one form in which data moves between the engines and the store. */
public final class ColumnBatch {
    private static final int FULL_ROWS = 1 << 16;
    private static final long FULL_BYTES = 4 << 20;

    private final List<Column> columns;
    private int rows;

    public ColumnBatch(List<Column> columns, int rows) {
        this.columns = List.copyOf(columns);
        this.rows = rows;
    }

    public static ColumnBatch empty(List<ColumnType> types) {
        return new ColumnBatch(types.stream().map(Column::of).toList(), 0);
    }

    public List<Column> columns() {
        return columns;
    }

    public Column column(int index) {
        return columns.get(index);
    }

    public int rows() {
        return rows;
    }

    /** Counts the rows that the caller has appended to every column. */
    public void addRows(int count) {
        rows += count;
    }

    /** Appends the rows from {@code first} up to {@code end} of a batch of the same types. */
    public void appendRows(ColumnBatch source, int first, int end) {
        for (int i = 0; i < columns.size(); i++) {
            column(i).appendRows(source.column(i), first, end);
        }
        rows += end - first;
    }

    /** Removes row {@code first + i} for each {@code i} in the set. */
    public void remove(int first, BitSet removed) {
        columns.forEach(column -> column.remove(first, removed));
        rows -= removed.cardinality();
    }

    /** Keeps only the first rows. The buffers stay, to be filled again. */
    public void truncate(int count) {
        columns.forEach(column -> column.truncate(count));
        rows = count;
    }

    /** Whether the batch is large enough to be written. */
    public boolean isFull() {
        long bytes = 0;
        for (int i = 0; i < columns.size(); i++) {
            bytes += column(i).byteSize();
        }
        return rows >= FULL_ROWS || bytes >= FULL_BYTES;
    }
}
