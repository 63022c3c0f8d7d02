package dev.penstock.copy.parquet;

import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Type;

/** The dictionary of one column chunk. What is true of its entries need not be checked for each row. */
final class PageDictionary {
    private final Values entries;
    private final int size;
    private final int longest;
    private final boolean utf8;
    private int[] codes = new int[0];

    PageDictionary(PageHeader header, Cursor page, Node.Leaf leaf) {
        size = header.isSetDictionary_page_header()
                ? header.getDictionary_page_header().getNum_values()
                : -1;
        int leastBytes = leaf.physical() == Type.BYTE_ARRAY ? Integer.BYTES : leaf.width();
        Unreadable.check(
                size >= 0 && size <= (leastBytes == 0 ? 2 : page.remaining() / leastBytes),
                "a dictionary has a wrong count of entries");
        entries = new Values(leaf.holdsBytes());
        entries.reserve(size);
        ValueDecoder.of(Encoding.PLAIN, leaf, page).read(entries, 0, size);
        longest = entries.longest(size);
        utf8 = leaf.meaning().isString() && entries.areUtf8(size);
    }

    int longest() {
        return longest;
    }

    boolean isUtf8() {
        return utf8;
    }

    ValueDecoder decoderOf(Cursor page) {
        RunDecoder runs = new RunDecoder(page, page.readByte());
        return (target, from, to) -> {
            int count = to - from;
            if (codes.length < count) {
                codes = new int[count];
            }
            runs.read(codes, 0, count);
            for (int i = 0; i < count; i++) {
                int code = codes[i];
                Unreadable.check(code >= 0 && code < size, "a page names an entry that its dictionary lacks");
                target.copy(from + i, entries, code);
            }
        };
    }
}
