package dev.penstock.copy.parquet;

import dev.penstock.objectstore.access.ByteRange;
import java.util.Comparator;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.RowGroup;

/**
 * Consecutive rows of a row group (usually all of them), with the byte ranges of each wanted column's pages.
 *
 * @param endsGroup whether the chunks must have no values after these rows
 */
record RowRange(long rows, List<Chunk> chunks, boolean endsGroup) {

    /**
     * The pages of one column.
     *
     * @param bytesPerRow the average size of a row, decompressed but still encoded
     * @param rowsToSkip how many rows start in these pages before the range's first row
     */
    record Chunk(
            SchemaNode.Leaf leaf,
            CompressionCodec codec,
            long bytesPerRow,
            long entriesPerRow,
            List<ByteRange> byteRanges,
            long rowsToSkip) {
        long byteCount() {
            return byteRanges.stream().mapToLong(ByteRange::length).sum();
        }
    }

    /** The range for a whole, non-empty row group, validated against the schema and the file's size. */
    static RowRange of(RowGroup group, ParquetProjection projection, long fileSize) {
        List<SchemaNode.Leaf> stored = projection.root().leaves();
        ParquetReadException.check(group.getColumnsSize() == stored.size(), "a row group does not fit its schema");
        for (SchemaNode.Leaf leaf : stored) {
            ColumnMetaData column = group.getColumns().get(leaf.index()).getMeta_data();
            ParquetReadException.check(
                    column != null
                            && column.getType() == leaf.physical()
                            && column.getNum_values() >= group.getNum_rows(),
                    "a row group does not fit its schema");
        }
        ParquetReadException.check(
                group.getNum_rows() > 0 && !stored.isEmpty(), "a row group has a wrong count of rows");
        RowRange whole = new RowRange(
                group.getNum_rows(),
                projection.leaves().stream()
                        .map(leaf -> chunk(leaf, group, fileSize))
                        .sorted(Comparator.comparingLong(
                                chunk -> chunk.byteRanges().get(0).offset()))
                        .toList(),
                true);
        ParquetReadException.check(whole.byteCount() <= fileSize, "its columns overlap");
        return whole;
    }

    long byteCount() {
        return chunks.stream().mapToLong(Chunk::byteCount).sum();
    }

    private static Chunk chunk(SchemaNode.Leaf leaf, RowGroup group, long fileSize) {
        ColumnChunk chunk = group.getColumns().get(leaf.index());
        if (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty()) {
            throw ParquetReadException.unsupported("columns that lie in other files", "Load those files instead.");
        }
        ColumnMetaData column = chunk.getMeta_data();
        long dictionary = column.getDictionary_page_offset();
        long start = dictionary > 0 ? Math.min(dictionary, column.getData_page_offset()) : column.getData_page_offset();
        long length = column.getTotal_compressed_size();
        ParquetReadException.check(
                start > 0 && length > 0 && length <= fileSize - start, "a column lies outside the file");
        long rows = group.getNum_rows();
        return new Chunk(
                leaf,
                column.getCodec(),
                column.getTotal_uncompressed_size() / rows,
                column.getNum_values() / rows,
                List.of(new ByteRange(start, length)),
                0);
    }
}
