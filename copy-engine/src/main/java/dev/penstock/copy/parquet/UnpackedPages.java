package dev.penstock.copy.parquet;

import java.util.List;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;

/** Works out the memory that decoding a slice takes beside its stored bytes, before any page is unpacked. */
final class UnpackedPages {
    /** A dictionary's entry takes this much in arrays, beside its own bytes. */
    private static final int BYTES_PER_DICTIONARY_ENTRY = 16;

    private UnpackedPages() {}

    /**
     * The most that one stripe holds at once, which is each column's dictionary and largest page.
     *
     * @param stored the stripes' chunks, end to end
     */
    static long peakBytes(List<Stripe> stripes, byte[] stored) {
        Cursor chunks = new Cursor(stored, 0, stored.length);
        long peak = 0;
        for (Stripe stripe : stripes) {
            long bytes = 0;
            for (Stripe.Chunk chunk : stripe.chunks()) {
                bytes += peakBytes(chunks.split(chunk.byteCount()), chunk.codec() != CompressionCodec.UNCOMPRESSED);
            }
            peak = Math.max(peak, bytes);
        }
        return peak;
    }

    private static long peakBytes(Cursor chunk, boolean compressed) {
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
        } catch (Unreadable damage) {
            // Decoding stops at the same header, and reports it with its row.
        }
        return dictionary + largestPage;
    }
}
