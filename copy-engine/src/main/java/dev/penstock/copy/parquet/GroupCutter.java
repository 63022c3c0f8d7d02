package dev.penstock.copy.parquet;

import dev.penstock.copy.format.StoredFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;

/**
 * Cuts a large row group into stripes, so that it need not be in memory at once. Columns end their pages at different
 * rows, so a stripe takes every page that it touches, and each column's dictionary.
 */
final class GroupCutter {
    private static final int MAX_HEADER_BYTES = 16 << 20;

    /** A data page, in which the rows from {@code firstRow} up to {@code endRow} start. */
    private record Located(Stripe.Span span, long firstRow, long endRow) {}

    private record Outline(Stripe.Chunk chunk, List<Stripe.Span> dictionary, List<Located> pages) {
        /** What every stripe may have to hold of this column, however few its rows. */
        long overhead() {
            return dictionary.stream().mapToLong(Stripe.Span::length).sum()
                    + pages.stream()
                            .mapToLong(page -> page.span().length())
                            .max()
                            .orElse(0);
        }
    }

    private GroupCutter() {}

    static List<Stripe> cut(Stripe group, StoredFile file, long wantedBytes) throws IOException {
        if (group.byteCount() <= 2 * wantedBytes) {
            return List.of(group);
        }
        List<Outline> outlines = new ArrayList<>();
        for (Stripe.Chunk chunk : group.chunks()) {
            outlines.add(outline(chunk, file, group.rows()));
        }
        // Stripes much smaller than their overhead would mostly decode the same pages again.
        long overhead = outlines.stream().mapToLong(Outline::overhead).sum();
        long count = Math.max(1, group.byteCount() / Math.max(wantedBytes, 2 * overhead));
        long rowsEach = (group.rows() - 1) / count + 1;
        List<Stripe> stripes = new ArrayList<>();
        for (long row = 0; row < group.rows(); row += rowsEach) {
            long first = row;
            long end = Math.min(first + rowsEach, group.rows());
            stripes.add(new Stripe(
                    end - first,
                    outlines.stream().map(outline -> part(outline, first, end)).toList(),
                    end == group.rows()));
        }
        return stripes;
    }

    private static Stripe.Chunk part(Outline outline, long firstRow, long endRow) {
        Stripe.Chunk whole = outline.chunk();
        // The last row's list may run on into a page in which only later rows start.
        long lastRow = whole.leaf().maxRepetition() > 0 ? endRow : endRow - 1;
        List<Located> pages = outline.pages().stream()
                .filter(page -> page.endRow() > firstRow && page.firstRow() <= lastRow)
                .toList();
        Located first = pages.get(0);
        long start = first.span().offset();
        List<Stripe.Span> spans = new ArrayList<>(outline.dictionary());
        spans.add(new Stripe.Span(start, pages.get(pages.size() - 1).span().end() - start));
        return new Stripe.Chunk(
                whole.leaf(),
                whole.codec(),
                whole.bytesPerRow(),
                whole.entriesPerRow(),
                spans,
                firstRow - first.firstRow());
    }

    private static Outline outline(Stripe.Chunk chunk, StoredFile file, long rows) throws IOException {
        Stripe.Span whole = chunk.spans().get(0);
        Outline outline = new Outline(chunk, new ArrayList<>(), new ArrayList<>());
        long row = 0;
        try (BoundedInputStream source = BoundedInputStream.builder()
                .setInputStream(new BufferedInputStream(file.range(whole.offset(), whole.length())))
                .get()) {
            while (source.getCount() < whole.length()) {
                long start = source.getCount();
                PageHeader header = Thrift.read(new PageHeader(), source, MAX_HEADER_BYTES, "a page header");
                Page.checkSize(header, whole.length() - source.getCount());
                long started = passPage(header, chunk, source);
                Stripe.Span span = new Stripe.Span(whole.offset() + start, source.getCount() - start);
                if (header.getType() == PageType.DICTIONARY_PAGE) {
                    outline.dictionary().add(span);
                } else {
                    outline.pages().add(new Located(span, row, row + started));
                }
                row += started;
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        Unreadable.check(row == rows, "a column has not as many rows as its row group");
        return outline;
    }

    /** Gives the number of rows that start in the page. For a list, only its levels can tell. */
    private static long passPage(PageHeader header, Stripe.Chunk chunk, InputStream source) throws IOException {
        int length = header.getCompressed_page_size();
        int entries = Page.entries(header);
        if (entries == 0 || chunk.leaf().maxRepetition() == 0) {
            source.skipNBytes(length);
            return entries;
        }
        byte[] stored = Arrays.copyOf(source.readNBytes(length), length + Cursor.PADDING);
        RunDecoder levels = Page.data(
                        header, new Cursor(stored, 0, length), chunk.leaf(), new Decompressor(chunk.codec(), false))
                .repetitions();
        long started = 0;
        for (int entry = 0; entry < entries; entry++) {
            started += levels.next() == 0 ? 1 : 0;
        }
        return started;
    }
}
