package dev.penstock.copy.parquet;

import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.RowGroup;

/**
 * Some consecutive rows of a row group, usually all, and where in the file each wanted column has them.
 *
 * @param endsGroup whether the chunks must have no values after these rows
 */
record Stripe(long rows, List<Chunk> chunks, boolean endsGroup) {
    record Span(long offset, long length) {
        long end() {
            return offset + length;
        }
    }

    /**
     * The pages of one column.
     *
     * @param bytesPerRow what a row takes on average, unpacked but still encoded
     * @param rowsToSkip how many rows start in these pages before the stripe's first
     */
    record Chunk(
            Node.Leaf leaf,
            CompressionCodec codec,
            long bytesPerRow,
            long entriesPerRow,
            List<Span> spans,
            long rowsToSkip) {
        long byteCount() {
            return spans.stream().mapToLong(Span::length).sum();
        }
    }

    /** A whole row group that has rows, checked against the schema and the size of the file. */
    static Stripe of(RowGroup group, Selection selection, long fileSize) {
        List<Node.Leaf> stored = selection.root().leaves();
        Unreadable.check(group.getColumnsSize() == stored.size(), "a row group does not fit its schema");
        for (Node.Leaf leaf : stored) {
            ColumnMetaData column = group.getColumns().get(leaf.index()).getMeta_data();
            Unreadable.check(
                    column != null
                            && column.getType() == leaf.physical()
                            && column.getNum_values() >= group.getNum_rows(),
                    "a row group does not fit its schema");
        }
        Unreadable.check(group.getNum_rows() > 0 && !stored.isEmpty(), "a row group has a wrong count of rows");
        Stripe whole = new Stripe(
                group.getNum_rows(),
                selection.leaves().stream()
                        .map(leaf -> chunk(leaf, group, fileSize))
                        .toList(),
                true);
        Unreadable.check(whole.byteCount() <= fileSize, "its columns overlap");
        return whole;
    }

    long byteCount() {
        return chunks.stream().mapToLong(Chunk::byteCount).sum();
    }

    private static Chunk chunk(Node.Leaf leaf, RowGroup group, long fileSize) {
        ColumnChunk chunk = group.getColumns().get(leaf.index());
        if (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty()) {
            throw Unreadable.unsupported("columns that lie in other files", "Load those files instead.");
        }
        ColumnMetaData column = chunk.getMeta_data();
        long dictionary = column.getDictionary_page_offset();
        long start = dictionary > 0 ? Math.min(dictionary, column.getData_page_offset()) : column.getData_page_offset();
        long length = column.getTotal_compressed_size();
        Unreadable.check(start > 0 && length > 0 && length <= fileSize - start, "a column lies outside the file");
        long rows = group.getNum_rows();
        return new Chunk(
                leaf,
                column.getCodec(),
                column.getTotal_uncompressed_size() / rows,
                column.getNum_values() / rows,
                List.of(new Span(start, length)),
                0);
    }
}
