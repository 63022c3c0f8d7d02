package dev.penstock.copy.parquet;

import java.io.ByteArrayInputStream;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/** A data page of either version, unpacked and split into its parts. */
record Page(RunDecoder repetitions, RunDecoder definitions, Encoding encoding, Cursor values) {
    static final int MAX_BYTES = 256 << 20;

    /** Reads the next header of a chunk, and checks the page that follows against it. */
    static PageHeader header(Cursor chunk) {
        PageHeader header = uncheckedHeader(chunk);
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(chunk.bytes(), chunk.position(), header.getCompressed_page_size());
            Unreadable.check((int) checksum.getValue() == header.getCrc(), "a page fails its checksum");
        }
        return header;
    }

    /** The same without the page's checksum. */
    static PageHeader uncheckedHeader(Cursor chunk) {
        ByteArrayInputStream source = new ByteArrayInputStream(chunk.bytes(), chunk.position(), chunk.remaining());
        PageHeader header = Thrift.read(new PageHeader(), source, chunk.remaining(), "a page header");
        chunk.take(chunk.remaining() - source.available());
        checkSize(header, chunk.remaining());
        return header;
    }

    static void checkSize(PageHeader header, long bytesLeft) {
        int stored = header.getCompressed_page_size();
        Unreadable.check(stored >= 0 && stored <= bytesLeft, "a page is longer than its column");
        if (Math.max(stored, header.getUncompressed_page_size()) > MAX_BYTES) {
            throw Unreadable.unsupported("a page of over 256 MiB", "Write it with smaller pages.");
        }
    }

    /** The values of a data page, nulls included; 0 for a page of another kind. */
    static int entries(PageHeader header) {
        int entries = switch (header.getType()) {
            case DATA_PAGE ->
                header.isSetData_page_header() ? header.getData_page_header().getNum_values() : -1;
            case DATA_PAGE_V2 ->
                header.isSetData_page_header_v2()
                        ? header.getData_page_header_v2().getNum_values()
                        : -1;
            case DICTIONARY_PAGE, INDEX_PAGE -> 0;
        };
        Unreadable.check(entries >= 0, "a page has no count of its values");
        return entries;
    }

    static Page data(PageHeader header, Cursor stored, Node.Leaf leaf, Decompressor decompressor) {
        int size = header.getUncompressed_page_size();
        if (header.getType() == PageType.DATA_PAGE) {
            DataPageHeader first = header.getData_page_header();
            Cursor page = decompressor.unpack(stored, size);
            RunDecoder repetitions = prefixedLevels(page, leaf.maxRepetition(), first.getRepetition_level_encoding());
            RunDecoder definitions = prefixedLevels(page, leaf.definedAt(), first.getDefinition_level_encoding());
            return new Page(repetitions, definitions, first.getEncoding(), page);
        }
        DataPageHeaderV2 second = header.getData_page_header_v2();
        Cursor repetitions = stored.split(second.getRepetition_levels_byte_length());
        Cursor definitions = stored.split(second.getDefinition_levels_byte_length());
        int valueBytes = size - repetitions.remaining() - definitions.remaining();
        return new Page(
                levels(repetitions, leaf.maxRepetition()),
                levels(definitions, leaf.definedAt()),
                second.getEncoding(),
                second.isIs_compressed() ? decompressor.unpack(stored, valueBytes) : stored);
    }

    private static RunDecoder prefixedLevels(Cursor page, int highest, Encoding encoding) {
        if (highest > 0 && encoding != Encoding.RLE) {
            throw Unreadable.unsupported("levels in the encoding " + encoding, "Write it with a newer library.");
        }
        return levels(page.split(highest == 0 ? 0 : page.readInt()), highest);
    }

    private static RunDecoder levels(Cursor encoded, int highest) {
        return new RunDecoder(encoded, Integer.SIZE - Integer.numberOfLeadingZeros(highest));
    }
}
