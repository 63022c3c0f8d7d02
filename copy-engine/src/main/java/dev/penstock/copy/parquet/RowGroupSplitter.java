package dev.penstock.copy.parquet;

import dev.penstock.objectstore.access.ByteRange;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/**
 * Splits a large row group into {@link RowRange}s, so that it need not be in memory at once. Columns end their pages at
 * different rows, so a range includes every page that it overlaps, and each column's dictionary page.
 */
final class RowGroupSplitter {
    private static final int MAX_HEADER_BYTES = 16 << 20;
    private static final int READ_BYTES = 1 << 17;

    /** A data page, in which the rows from {@code firstRow} up to {@code endRow} start. */
    private record PageLocation(ByteRange byteRange, long firstRow, long endRow) {}

    private record PageIndex(RowRange.Chunk chunk, List<ByteRange> dictionary, List<PageLocation> pages) {
        /** The bytes of this column that any row range may need, however short: the dictionary and the largest page. */
        long overhead() {
            return dictionary.stream().mapToLong(ByteRange::length).sum()
                    + pages.stream()
                            .mapToLong(page -> page.byteRange().length())
                            .max()
                            .orElse(0);
        }
    }

    private RowGroupSplitter() {}

    static List<RowRange> cut(RowRange group, IOFunction<List<ByteRange>, InputStream> open, long wantedBytes)
            throws IOException {
        if (group.byteCount() <= 2 * wantedBytes) {
            return List.of(group);
        }
        List<PageIndex> pageIndexes = new ArrayList<>();
        for (RowRange.Chunk chunk : group.chunks()) {
            pageIndexes.add(pageIndex(chunk, open, group.rows()));
        }
        // Ranges much smaller than their overhead would mostly decode the same pages again.
        long overhead = pageIndexes.stream().mapToLong(PageIndex::overhead).sum();
        long count = Math.max(1, group.byteCount() / Math.max(wantedBytes, 2 * overhead));
        long rowsEach = (group.rows() - 1) / count + 1;
        List<RowRange> rowRanges = new ArrayList<>();
        for (long row = 0; row < group.rows(); row += rowsEach) {
            long first = row;
            long end = Math.min(first + rowsEach, group.rows());
            rowRanges.add(new RowRange(
                    end - first,
                    pageIndexes.stream()
                            .map(pageIndex -> part(pageIndex, first, end))
                            .toList(),
                    end == group.rows()));
        }
        return rowRanges;
    }

    private static RowRange.Chunk part(PageIndex pageIndex, long firstRow, long endRow) {
        RowRange.Chunk whole = pageIndex.chunk();
        // The last row's list may run on into a page in which only later rows start.
        long lastRow = whole.leaf().maxRepetition() > 0 ? endRow : endRow - 1;
        List<PageLocation> pages = pageIndex.pages().stream()
                .filter(page -> page.endRow() > firstRow && page.firstRow() <= lastRow)
                .toList();
        PageLocation first = pages.get(0);
        long start = first.byteRange().offset();
        List<ByteRange> byteRanges = new ArrayList<>(pageIndex.dictionary());
        byteRanges.add(
                new ByteRange(start, pages.get(pages.size() - 1).byteRange().end() - start));
        return new RowRange.Chunk(
                whole.leaf(),
                whole.codec(),
                whole.bytesPerRow(),
                whole.entriesPerRow(),
                byteRanges,
                firstRow - first.firstRow());
    }

    private static PageIndex pageIndex(RowRange.Chunk chunk, IOFunction<List<ByteRange>, InputStream> open, long rows)
            throws IOException {
        ByteRange whole = chunk.byteRanges().get(0);
        PageIndex pageIndex = new PageIndex(chunk, new ArrayList<>(), new ArrayList<>());
        long row = 0;
        try (BoundedInputStream source = BoundedInputStream.builder()
                .setInputStream(new BufferedInputStream(open.apply(List.of(whole)), READ_BYTES))
                .get()) {
            while (source.getCount() < whole.length()) {
                long start = source.getCount();
                PageHeader header = Thrift.read(new PageHeader(), source, MAX_HEADER_BYTES, "a page header");
                Page.checkSize(header, whole.length() - source.getCount());
                long started = skipPage(header, chunk, source);
                ByteRange byteRange = new ByteRange(whole.offset() + start, source.getCount() - start);
                if (header.getType() == PageType.DICTIONARY_PAGE) {
                    pageIndex.dictionary().add(byteRange);
                } else {
                    pageIndex.pages().add(new PageLocation(byteRange, row, row + started));
                }
                row += started;
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        ParquetReadException.check(row == rows, "a column has not as many rows as its row group");
        return pageIndex;
    }

    /** Skips a page, and returns the number of rows that start in it. A repeated column's levels must be decoded. */
    private static long skipPage(PageHeader header, RowRange.Chunk chunk, InputStream source) throws IOException {
        int length = header.getCompressed_page_size();
        int entries = Page.entries(header);
        if (entries == 0 || chunk.leaf().maxRepetition() == 0) {
            IOUtils.skipFully(source, length);
            return entries;
        }
        byte[] stored = Arrays.copyOf(source.readNBytes(length), length + ByteCursor.PADDING);
        RleHybridDecoder levels = Page.data(
                        header, new ByteCursor(stored, 0, length), chunk.leaf(), new Decompressor(chunk.codec(), false))
                .repetitions();
        long started = 0;
        for (int entry = 0; entry < entries; entry++) {
            started += levels.next() == 0 ? 1 : 0;
        }
        return started;
    }
}
