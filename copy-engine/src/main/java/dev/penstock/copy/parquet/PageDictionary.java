package dev.penstock.copy.parquet;

import dev.penstock.copy.typed.DecodedValues;
import dev.penstock.store.columns.ByteStrings;
import dev.penstock.store.columns.Recoder;
import dev.penstock.store.columns.TextColumn;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * The dictionary page of one column chunk. Its entries' length and UTF-8 are checked once, rather than for each row.
 */
final class PageDictionary {
    private static final int MAX_BYTES_COPIED = 2 << 20;

    private final boolean small;
    private final DecodedValues entries;
    private final int size;
    private final int longest;
    private final boolean utf8;
    private @Nullable Recoder recoder;

    PageDictionary(PageHeader header, ByteCursor page, SchemaNode.Leaf leaf) {
        size = header.isSetDictionary_page_header()
                ? header.getDictionary_page_header().getNum_values()
                : -1;
        int minBytes = leaf.physical() == Type.BYTE_ARRAY ? Integer.BYTES : leaf.width();
        ParquetReadException.check(
                size >= 0 && size <= (minBytes == 0 ? 2 : page.remaining() / minBytes),
                "a dictionary has a wrong count of entries");
        small = page.remaining() <= MAX_BYTES_COPIED;
        entries = new DecodedValues(leaf.holdsBytes());
        entries.reserve(size + 1);
        ValueDecoder.of(Encoding.PLAIN, leaf, page).read(entries, 0, size);
        entries.clear(nullCode());
        longest = entries.longest(size);
        utf8 = leaf.logicalType().isString() && entries.areUtf8(size);
    }

    int longest() {
        return longest;
    }

    boolean isUtf8() {
        return utf8;
    }

    /** Whether {@link #appendStrings}, which copies the entries, is worth its memory. */
    boolean isSmall() {
        return small;
    }

    /** The code of an extra, empty entry, so that nulls can be looked up like any value. */
    int nullCode() {
        return size;
    }

    void check(int[] codes, int from, int to) {
        int outside = 0;
        for (int i = from; i < to; i++) {
            outside |= codes[i] | (size - 1 - codes[i]);
        }
        ParquetReadException.check(outside >= 0, "a page names an entry that its dictionary lacks");
    }

    void lookUp(int[] codes, int from, int to, DecodedValues target) {
        target.gather(entries, codes, from, to);
    }

    void appendStrings(int[] codes, int rows, TextColumn target) {
        if (recoder == null) {
            ByteStrings strings = new ByteStrings();
            for (int entry = 0; entry < size; entry++) {
                strings.append(entries.arrays[entry], entries.starts[entry], entries.ends[entry]);
            }
            recoder = new Recoder(strings);
        }
        recoder.append(codes, rows, target);
    }
}
