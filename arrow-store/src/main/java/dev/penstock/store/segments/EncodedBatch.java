package dev.penstock.store.segments;

import dev.penstock.store.columns.TextColumn;
import java.util.List;
import java.util.stream.Stream;

/** A compressed batch, ready to be appended to a segment. It shares no memory with the batch that it was made from. */
public final class EncodedBatch {
    private static final int OVERHEAD_BYTES_PER_COLUMN = 256;

    sealed interface EncodedColumn {}

    /**
     * Compressed buffers, in the order that Arrow gives for the type.
     *
     * @param offsetBuffers those of the field that holds the offsets of a TIMESTAMP_TZ; empty for other types
     */
    record Compressed(List<byte[]> buffers, List<byte[]> offsetBuffers, ColumnRange range) implements EncodedColumn {
        long bytes() {
            return Stream.concat(buffers.stream(), offsetBuffers.stream())
                    .mapToLong(buffer -> buffer.length)
                    .sum();
        }
    }

    /** Text whose codes must yet be translated to those of the segment that takes it. */
    record Coded(TextColumn column) implements EncodedColumn {}

    final List<EncodedColumn> columns;
    private final int rows;

    EncodedBatch(int rows, List<EncodedColumn> columns) {
        this.rows = rows;
        this.columns = columns;
    }

    public int rows() {
        return rows;
    }

    /** About how much of the heap it takes. */
    public long heapBytes() {
        long bytes = (long) columns.size() * OVERHEAD_BYTES_PER_COLUMN;
        for (EncodedColumn column : columns) {
            bytes += column instanceof Coded coded ? coded.column().byteSize() : ((Compressed) column).bytes();
        }
        return bytes;
    }
}
