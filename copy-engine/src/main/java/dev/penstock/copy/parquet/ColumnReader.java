package dev.penstock.copy.parquet;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.typed.DecodedValues;
import dev.penstock.copy.typed.LogicalTypeInfo;
import dev.penstock.copy.typed.TypedCopy;
import dev.penstock.store.columns.TextColumn;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one Parquet column chunk, a window of rows at a time. A window holds entries: one per row, or for a repeated
 * column, one per list item. Each entry has a definition level and an index in the values.
 */
final class ColumnReader implements TypedCopy.Source {
    static final int WINDOW_ROWS = 1024;

    private static final int MAX_WINDOW_ENTRIES = 1 << 24;

    private final RowRange.Chunk chunk;
    private final SchemaNode.Leaf leaf;
    private final ByteCursor pages;
    private final Decompressor decompressor;
    private final DecodedValues values;
    private final int[] rowStarts;
    private int[] definitions = new int[0];
    private int[] repetitions = new int[0];
    private int entries;

    /** Dictionary codes. Entries from {@link #decoded} on are not yet looked up, as a text column can take codes. */
    private int[] codes = new int[0];

    private int decoded;
    private boolean hasNulls;
    private boolean knownUtf8;

    private @Nullable PageDictionary dictionary;
    private @Nullable Page page;
    private @Nullable ValueDecoder decoder;
    private @Nullable RleHybridDecoder codeRuns;
    private int leftInPage;
    /** Whether the next entry's repetition level has already been read, and was 0 (the start of a row). */
    private boolean atRowStart;

    ColumnReader(RowRange.Chunk chunk, ByteCursor pages) {
        this.chunk = chunk;
        this.leaf = chunk.leaf();
        this.pages = pages;
        // Byte array values point into their pages, and a window may span pages, so those pages cannot share memory.
        this.decompressor = new Decompressor(chunk.codec(), !leaf.holdsBytes());
        this.values = new DecodedValues(leaf.holdsBytes());
        this.rowStarts = new int[leaf.maxRepetition() == 0 ? 0 : WINDOW_ROWS + 1];
    }

    /** Skips to the row range's first row. The first page may begin with the end of an earlier row's list. */
    void start() {
        hasMore();
        read(0);
        for (long left = chunk.rowsToSkip(); left > 0; left -= WINDOW_ROWS) {
            read((int) Math.min(left, WINDOW_ROWS));
        }
    }

    /** An upper estimate of the memory that one decoded row takes. */
    long bytesPerRow() {
        long bytesPerEntry = Long.BYTES + (dictionary == null ? 0L : dictionary.longest());
        return chunk.bytesPerRow() + Math.min(chunk.entriesPerRow(), MAX_WINDOW_ENTRIES) * bytesPerEntry;
    }

    void read(int rows) {
        entries = 0;
        decoded = 0;
        hasNulls = false;
        knownUtf8 = true;
        int found = leaf.maxRepetition() == 0 ? readFlat(rows) : readRepeated(rows);
        ParquetReadException.check(found == rows, "a column has fewer rows than its row group");
    }

    /** Whether there are entries after the window. Loads the next data page if need be. */
    boolean hasMore() {
        while (leftInPage == 0 && pages.remaining() > 0) {
            PageHeader header = Page.header(pages);
            ByteCursor stored = pages.split(header.getCompressed_page_size());
            leftInPage = Page.entries(header);
            if (header.getType() == PageType.DICTIONARY_PAGE) {
                lookUpCodes();
                // A dictionary of numbers is copied out of its page, which can then be collected.
                ByteCursor decompressed =
                        new Decompressor(chunk.codec(), false).decompress(stored, header.getUncompressed_page_size());
                dictionary = new PageDictionary(header, decompressed, leaf);
            } else if (leftInPage > 0) {
                page = Page.data(header, stored, leaf, decompressor);
                decoder = null;
                codeRuns = null;
            }
        }
        return leftInPage > 0;
    }

    SchemaNode.Leaf leaf() {
        return leaf;
    }

    @Override
    public LogicalTypeInfo logicalType() {
        return leaf.logicalType();
    }

    @Override
    public DecodedValues values() {
        lookUpCodes();
        return values;
    }

    @Override
    public boolean appendCoded(TextColumn target, int maxBytes) {
        if (decoded > 0
                || !target.isCoded()
                || dictionary == null
                || !dictionary.isSmall()
                || dictionary.longest() > maxBytes) {
            return false;
        }
        dictionary.appendStrings(codes, entries, target);
        return true;
    }

    @Override
    public boolean hasNulls() {
        return hasNulls;
    }

    /** The first entry of a row, or for the row after the last, the number of entries. */
    int firstEntry(int row) {
        return leaf.maxRepetition() == 0 ? row : rowStarts[row];
    }

    int definition(int entry) {
        return definitions[entry];
    }

    int repetition(int entry) {
        return repetitions[entry];
    }

    @Override
    public boolean isNull(int entry) {
        return hasNulls && definitions[entry] < leaf.definitionLevel();
    }

    @Override
    public boolean isUtf8() {
        return knownUtf8 || values().areUtf8(entries);
    }

    private int readFlat(int rows) {
        while (entries < rows && hasMore()) {
            decode(Math.min(leftInPage, rows - entries));
        }
        return entries;
    }

    private int readRepeated(int rows) {
        int started = 0;
        boolean full = false;
        while (!full && hasMore()) {
            RleHybridDecoder levels = requireNonNull(page).repetitions();
            int max = Math.min(leftInPage, WINDOW_ROWS);
            repetitions = withRoom(repetitions, entries + max);
            int count = 0;
            for (; count < max; count++) {
                int level = atRowStart ? 0 : levels.next();
                full = level == 0 && started == rows;
                atRowStart = full;
                if (full) {
                    break;
                }
                if (level == 0) {
                    rowStarts[started++] = entries + count;
                }
                repetitions[entries + count] = level;
            }
            decode(count);
        }
        rowStarts[started] = entries;
        return started;
    }

    /** Adds the page's next entries to the window. */
    private void decode(int count) {
        int end = entries + count;
        if (end > MAX_WINDOW_ENTRIES) {
            throw ParquetReadException.unsupported(
                    "lists of millions of items in column " + leaf.path(), "Split them up.");
        }
        definitions = withRoom(definitions, end);
        values.reserve(end);
        int present = leaf.definitionLevel() == 0 ? count : readDefinitions(end);
        hasNulls |= present < count;
        Encoding encoding = requireNonNull(page).encoding();
        // A page of nulls may lack even its encoding's header.
        if (present > 0 && (encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY)) {
            readCodes(present, end);
        } else {
            readValues(present, end);
        }
        entries = end;
        leftInPage -= count;
    }

    /** Reads definition levels, and returns the number of non-null entries. */
    private int readDefinitions(int end) {
        requireNonNull(page).definitions().read(definitions, entries, end);
        int maxLevel = leaf.definitionLevel();
        int nulls = 0;
        int excess = 0;
        for (int entry = entries; entry < end; entry++) {
            nulls += (definitions[entry] - maxLevel) >>> 31;
            excess |= maxLevel - definitions[entry];
        }
        ParquetReadException.check(excess >= 0, "a page has a level that its column cannot have");
        return end - entries - nulls;
    }

    /** Like {@link #readValues}, decodes the non-null entries densely and then spreads them out around the nulls. */
    private void readCodes(int present, int end) {
        ParquetReadException.check(dictionary != null, "a column lacks its dictionary");
        PageDictionary current = requireNonNull(dictionary);
        if (codeRuns == null) {
            ByteCursor encoded = requireNonNull(page).values();
            codeRuns = new RleHybridDecoder(encoded, encoded.readByte());
        }
        knownUtf8 &= current.isUtf8();
        codes = withRoom(codes, end);
        codeRuns.read(codes, entries, entries + present);
        current.check(codes, entries, entries + present);
        for (int entry = end - 1, code = entries + present - 1; entry > code; entry--) {
            codes[entry] = definitions[entry] == leaf.definitionLevel() ? codes[code--] : current.nullCode();
        }
    }

    private void readValues(int present, int end) {
        lookUpCodes();
        if (present > 0) {
            if (decoder == null) {
                decoder = ValueDecoder.of(requireNonNull(page).encoding(), leaf, page.values());
            }
            knownUtf8 = false;
            decoder.read(values, entries, entries + present);
        }
        for (int entry = end - 1, value = entries + present - 1; entry > value; entry--) {
            if (definitions[entry] == leaf.definitionLevel()) {
                values.copy(entry, values, value--);
            } else {
                values.clear(entry);
            }
        }
        decoded = end;
    }

    private void lookUpCodes() {
        if (decoded < entries) {
            requireNonNull(dictionary).lookUp(codes, decoded, entries, values);
            decoded = entries;
        }
    }

    private static int[] withRoom(int[] levels, int count) {
        return count <= levels.length ? levels : Arrays.copyOf(levels, Math.max(count, 2 * levels.length));
    }
}
