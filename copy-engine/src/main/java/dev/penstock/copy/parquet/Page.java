package dev.penstock.copy.parquet;

import java.io.ByteArrayInputStream;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/** A Parquet data page (v1 or v2), decompressed and split into its levels and values. */
record Page(RleHybridDecoder repetitions, RleHybridDecoder definitions, Encoding encoding, ByteCursor values) {
    static final int MAX_BYTES = 256 << 20;

    /** Reads the next page header of a column chunk, and verifies the page's size and checksum. */
    static PageHeader header(ByteCursor chunk) {
        PageHeader header = uncheckedHeader(chunk);
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(chunk.bytes(), chunk.position(), header.getCompressed_page_size());
            ParquetReadException.check((int) checksum.getValue() == header.getCrc(), "a page fails its checksum");
        }
        return header;
    }

    /** Reads the next page header and verifies the page's size, but not its checksum. */
    static PageHeader uncheckedHeader(ByteCursor chunk) {
        ByteArrayInputStream source = new ByteArrayInputStream(chunk.bytes(), chunk.position(), chunk.remaining());
        PageHeader header = Thrift.read(new PageHeader(), source, chunk.remaining(), "a page header");
        chunk.take(chunk.remaining() - source.available());
        checkSize(header, chunk.remaining());
        return header;
    }

    static void checkSize(PageHeader header, long bytesLeft) {
        int stored = header.getCompressed_page_size();
        ParquetReadException.check(stored >= 0 && stored <= bytesLeft, "a page is longer than its column");
        if (Math.max(stored, header.getUncompressed_page_size()) > MAX_BYTES) {
            throw ParquetReadException.unsupported("a page of over 256 MiB", "Write it with smaller pages.");
        }
    }

    /** The number of values in a data page, nulls included; 0 for any other kind of page. */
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
        ParquetReadException.check(entries >= 0, "a page has no count of its values");
        return entries;
    }

    static Page data(PageHeader header, ByteCursor stored, SchemaNode.Leaf leaf, Decompressor decompressor) {
        int size = header.getUncompressed_page_size();
        if (header.getType() == PageType.DATA_PAGE) {
            DataPageHeader first = header.getData_page_header();
            ByteCursor page = decompressor.decompress(stored, size);
            RleHybridDecoder repetitions =
                    prefixedLevels(page, leaf.maxRepetition(), first.getRepetition_level_encoding());
            RleHybridDecoder definitions =
                    prefixedLevels(page, leaf.definitionLevel(), first.getDefinition_level_encoding());
            return new Page(repetitions, definitions, first.getEncoding(), page);
        }
        DataPageHeaderV2 second = header.getData_page_header_v2();
        ByteCursor repetitions = stored.split(second.getRepetition_levels_byte_length());
        ByteCursor definitions = stored.split(second.getDefinition_levels_byte_length());
        int valueBytes = size - repetitions.remaining() - definitions.remaining();
        return new Page(
                levels(repetitions, leaf.maxRepetition()),
                levels(definitions, leaf.definitionLevel()),
                second.getEncoding(),
                second.isIs_compressed() ? decompressor.decompress(stored, valueBytes) : stored);
    }

    private static RleHybridDecoder prefixedLevels(ByteCursor page, int maxLevel, Encoding encoding) {
        if (maxLevel > 0 && encoding != Encoding.RLE) {
            throw ParquetReadException.unsupported(
                    "levels in the encoding " + encoding, "Write it with a newer library.");
        }
        return levels(page.split(maxLevel == 0 ? 0 : page.readInt()), maxLevel);
    }

    private static RleHybridDecoder levels(ByteCursor encoded, int maxLevel) {
        return new RleHybridDecoder(encoded, Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel));
    }
}
