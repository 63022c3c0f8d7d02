package dev.penstock.copy.parquet;

import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.format.SourceColumn;
import dev.penstock.copy.format.StoredFile;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.typed.LogicalTypeInfo;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.objectstore.access.ByteRange;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** Splits a Parquet file into slices, each with the still-compressed pages of one or more {@link RowRange}s. */
final class ParquetSlices implements SliceReader {
    /** Small row groups share a slice until it has this many rows, since each slice ends a batch. */
    private static final int TARGET_ROWS = 1 << 16;

    private static final int SAMPLE_BYTES = 1 << 20;
    private static final int BUFFERS_PER_ROW_RANGE = 4;
    private static final int MAX_ROW_RANGE_BYTES = 1 << 30;
    /** Reading through a gap this small is cheaper than another request to the store. */
    private static final int SMALL_GAP_BYTES = 16 << 10;

    private record Transfer(ByteRange byteRange, int destination) {}

    private final StoredFile file;
    private final List<RowRange> allGroups;
    private final Iterator<RowRange> groups;
    private final ParquetProjection projection;
    private final ParquetOptions options;
    private final SliceBuffer.Source buffers;
    private final Deque<RowRange> waiting = new ArrayDeque<>();

    ParquetSlices(
            StoredFile file,
            Footer footer,
            ParquetProjection projection,
            ParquetOptions options,
            SliceBuffer.Source buffers)
            throws IOException {
        this.file = file;
        this.allGroups = footer.metadata().getRow_groups().stream()
                .filter(group -> group.getNum_rows() != 0)
                .map(group -> RowRange.of(group, projection, file.size()))
                .toList();
        this.groups = allGroups.iterator();
        this.projection = projection;
        this.options = options;
        this.buffers = buffers;
        List<ByteRange> needed = new ArrayList<>(List.of(footer.byteRange()));
        allGroups.forEach(group -> group.chunks().forEach(chunk -> needed.addAll(chunk.byteRanges())));
        file.willRead(needed);
    }

    @Override
    public @Nullable Slice next() throws IOException {
        if (waiting.isEmpty() && !groups.hasNext()) {
            return null;
        }
        SliceBuffer buffer = buffers.take();
        try {
            List<RowRange> rowRanges = nextRowRanges(groups, waiting, buffer.capacity(), file::nextRanges);
            int byteCount = byteCount(rowRanges);
            buffer = grow(buffer, byteCount, PageMemoryEstimator.Peak.NONE);
            read(rowRanges, buffer.bytes(), file::nextRanges);
            buffer = grow(buffer, byteCount, PageMemoryEstimator.peak(rowRanges, buffer.bytes()));
            return new ParquetSlice(rowRanges, buffer, byteCount, projection, options);
        } catch (ParquetReadException error) {
            buffer.release();
            throw error.asBadFile();
        } catch (IOException | RuntimeException e) {
            buffer.release();
            throw e;
        }
    }

    /** Fetches the first rows again. Few loads need a sample, so keeping a copy is not worthwhile. */
    @Override
    public Records sample() {
        try {
            List<RowRange> rowRanges =
                    nextRowRanges(allGroups.iterator(), new ArrayDeque<>(), SAMPLE_BYTES, file::ranges);
            byte[] bytes = new byte[byteCount(rowRanges) + SliceBuffer.PADDING];
            read(rowRanges, bytes, file::ranges);
            // Give an empty sample if the pages are too large. The file fails when they are read as a slice.
            boolean fits = PageMemoryEstimator.peak(rowRanges, bytes).bytes() <= buffers.maxSliceBytes();
            return new ParquetRecords(fits ? rowRanges : List.of(), bytes, projection, options);
        } catch (ParquetReadException | BadFileException corruption) {
            // Corruption, too, is reported when the slice is read.
            return new ParquetRecords(List.of(), new byte[0], projection, options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public List<SourceColumn> columns() {
        return projection.root().fields().stream()
                .map(column -> new SourceColumn(
                        column.name(),
                        column.node().columnType(),
                        column.node().definitionLevel() > 0,
                        column.node() instanceof SchemaNode.Leaf leaf
                                && leaf.logicalType().kind() == LogicalTypeInfo.Kind.INT96))
                .toList();
    }

    @Override
    public void close() {}

    private SliceBuffer grow(SliceBuffer buffer, int storedBytes, PageMemoryEstimator.Peak pages) throws IOException {
        buffers.requireRoom(storedBytes + pages.bytes(), "Parquet pages", "write it with smaller pages");
        // The largest page may be one value, which is then copied into a column and into the codec's scratch.
        return buffers.growToUnpack(buffer, storedBytes, pages.bytes() + 2 * pages.largestPage());
    }

    private List<RowRange> nextRowRanges(
            Iterator<RowRange> groups,
            Deque<RowRange> waiting,
            int capacity,
            IOFunction<List<ByteRange>, InputStream> open)
            throws IOException {
        List<RowRange> rowRanges = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        while (rows < TARGET_ROWS && (!waiting.isEmpty() || groups.hasNext())) {
            if (waiting.isEmpty()) {
                waiting.addAll(RowGroupSplitter.cut(groups.next(), open, (long) BUFFERS_PER_ROW_RANGE * capacity));
            }
            bytes += waiting.getFirst().byteCount();
            if (bytes > capacity && !rowRanges.isEmpty()) {
                break;
            }
            if (bytes > MAX_ROW_RANGE_BYTES) {
                throw ParquetReadException.unsupported(
                        "pages that take over 1 GiB together", "Write it with smaller pages.");
            }
            rows += waiting.getFirst().rows();
            rowRanges.add(waiting.removeFirst());
        }
        return rowRanges;
    }

    private static int byteCount(List<RowRange> rowRanges) {
        return (int) rowRanges.stream().mapToLong(RowRange::byteCount).sum();
    }

    /** Reads the column chunks into the target in order. Chunks that are adjacent in the file share one request. */
    private static void read(List<RowRange> rowRanges, byte[] target, IOFunction<List<ByteRange>, InputStream> open)
            throws IOException {
        List<Transfer> transfers = new ArrayList<>();
        int destination = 0;
        for (RowRange rowRange : rowRanges) {
            for (RowRange.Chunk chunk : rowRange.chunks()) {
                for (ByteRange byteRange : chunk.byteRanges()) {
                    transfers.add(new Transfer(byteRange, destination));
                    destination += (int) byteRange.length();
                }
            }
        }
        transfers.sort(Comparator.comparingLong(transfer -> transfer.byteRange().offset()));
        List<ByteRange> requests = new ArrayList<>();
        long[] skippedBefore = new long[transfers.size()];
        for (int i = 0; i < transfers.size(); i++) {
            ByteRange wanted = transfers.get(i).byteRange();
            long gap = i == 0
                    ? -1
                    : wanted.offset() - transfers.get(i - 1).byteRange().end();
            if (gap >= 0 && gap <= SMALL_GAP_BYTES) {
                skippedBefore[i] = gap;
                wanted = ByteRange.between(requests.remove(requests.size() - 1).offset(), wanted.end());
            }
            requests.add(wanted);
        }
        try (InputStream content = open.apply(requests)) {
            for (int i = 0; i < transfers.size(); i++) {
                content.skipNBytes(skippedBefore[i]);
                int length = (int) transfers.get(i).byteRange().length();
                if (content.readNBytes(target, transfers.get(i).destination(), length) < length) {
                    throw new BadFileException("The Parquet file is cut short. Upload it again once it is complete.");
                }
            }
        }
    }

    private record ParquetSlice(
            List<RowRange> rowRanges,
            SliceBuffer buffer,
            int byteCount,
            ParquetProjection projection,
            ParquetOptions options)
            implements Slice {
        @Override
        public Records records() {
            return new ParquetRecords(rowRanges, buffer.bytes(), projection, options);
        }

        @Override
        public void close() {
            buffer.release();
        }
    }
}
