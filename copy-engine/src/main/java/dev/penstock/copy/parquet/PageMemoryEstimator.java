package dev.penstock.copy.parquet;

import java.util.List;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;

/** Estimates from page headers the memory needed to decode a Parquet slice, before any page is decompressed. */
final class PageMemoryEstimator {
    /** The array overhead of each dictionary entry that holds bytes, on top of those. */
    private static final int BYTES_PER_DICTIONARY_ENTRY = 16;

    /** The most memory that is needed at once, which is each column's dictionary and largest page; and the largest of all pages. */
    record Peak(long bytes, long largestPage) {
        static final Peak NONE = new Peak(0, 0);
    }

    private PageMemoryEstimator() {}

    /** {@code stored} has the row ranges' column chunks, concatenated in order. */
    static Peak peak(List<RowRange> rowRanges, byte[] stored) {
        ByteCursor chunks = new ByteCursor(stored, 0, stored.length);
        long peak = 0;
        long largestPage = 0;
        for (RowRange rowRange : rowRanges) {
            long bytes = 0;
            for (RowRange.Chunk chunk : rowRange.chunks()) {
                Peak ofColumn = peak(chunk, chunks.split(chunk.byteCount()));
                bytes += ofColumn.bytes();
                largestPage = Math.max(largestPage, ofColumn.largestPage());
            }
            peak = Math.max(peak, bytes);
        }
        return new Peak(peak, largestPage);
    }

    private static Peak peak(RowRange.Chunk chunk, ByteCursor pages) {
        long dictionary = 0;
        long largestDataPage = 0;
        long largestPage = 0;
        try {
            while (pages.remaining() > 0) {
                PageHeader header = Page.uncheckedHeader(pages);
                pages.take(header.getCompressed_page_size());
                largestPage = Math.max(largestPage, header.getUncompressed_page_size());
                long size = chunk.codec() == CompressionCodec.UNCOMPRESSED ? 0 : header.getUncompressed_page_size();
                if (header.isSetDictionary_page_header()) {
                    long entries = Math.min(
                            header.getDictionary_page_header().getNum_values(), header.getUncompressed_page_size());
                    dictionary = Math.max(
                            dictionary,
                            chunk.leaf().holdsBytes()
                                    ? size + entries * BYTES_PER_DICTIONARY_ENTRY
                                    : Math.max(size, entries * Long.BYTES));
                } else {
                    largestDataPage = Math.max(largestDataPage, size);
                }
            }
        } catch (ParquetReadException corruption) {
            // Decoding stops at the same header, and reports it with its row.
        }
        return new Peak(dictionary + largestDataPage, largestPage);
    }
}
