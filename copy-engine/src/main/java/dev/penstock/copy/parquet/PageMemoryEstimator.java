package dev.penstock.copy.parquet;

import java.util.List;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;

/** Estimates from page headers the memory needed to decode a Parquet slice, before any page is decompressed. */
final class PageMemoryEstimator {
    /** The array overhead of each dictionary entry, on top of its own bytes. */
    private static final int BYTES_PER_DICTIONARY_ENTRY = 16;

    private PageMemoryEstimator() {}

    /**
     * The most memory that any one row range needs at once: each column's dictionary and largest page.
     *
     * @param stored the row ranges' column chunks, concatenated in order
     */
    static long peakBytes(List<RowRange> rowRanges, byte[] stored) {
        ByteCursor chunks = new ByteCursor(stored, 0, stored.length);
        long peak = 0;
        for (RowRange rowRange : rowRanges) {
            long bytes = 0;
            for (RowRange.Chunk chunk : rowRange.chunks()) {
                bytes += peakBytes(chunks.split(chunk.byteCount()), chunk.codec() != CompressionCodec.UNCOMPRESSED);
            }
            peak = Math.max(peak, bytes);
        }
        return peak;
    }

    private static long peakBytes(ByteCursor chunk, boolean compressed) {
        long dictionary = 0;
        long largestPage = 0;
        try {
            while (chunk.remaining() > 0) {
                PageHeader header = Page.uncheckedHeader(chunk);
                chunk.take(header.getCompressed_page_size());
                long size = compressed ? header.getUncompressed_page_size() : 0;
                if (header.isSetDictionary_page_header()) {
                    long entries = Math.min(
                            header.getDictionary_page_header().getNum_values(), header.getUncompressed_page_size());
                    dictionary = Math.max(dictionary, size + entries * BYTES_PER_DICTIONARY_ENTRY);
                } else {
                    largestPage = Math.max(largestPage, size);
                }
            }
        } catch (ParquetReadException corruption) {
            // Decoding stops at the same header, and reports it with its row.
        }
        return dictionary + largestPage;
    }
}
