package dev.penstock.copy.parquet;

import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.Slices;
import dev.penstock.copy.format.SourceColumn;
import dev.penstock.copy.format.StoredFile;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.expressions.text.BadFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** One Parquet file, as slices that each hold the stored pages of one or more stripes. */
final class ParquetSlices implements Slices {
    /** Small row groups share a slice until it has this many rows, since each slice ends a batch. */
    private static final int ENOUGH_ROWS = 1 << 16;

    private static final int SAMPLE_BYTES = 1 << 20;
    private static final int BUFFERS_PER_STRIPE = 4;
    private static final int MAX_STRIPE_BYTES = 1 << 30;
    /** To read past a gap this small costs less than another request to the store. */
    private static final int SMALL_GAP_BYTES = 16 << 10;

    private record Transfer(Stripe.Span span, int destination) {}

    private final StoredFile file;
    private final List<RowGroup> allGroups;
    private final Iterator<RowGroup> groups;
    private final Selection selection;
    private final ParquetOptions options;
    private final SliceBuffer.Source buffers;
    private final Deque<Stripe> waiting = new ArrayDeque<>();

    ParquetSlices(
            StoredFile file,
            List<RowGroup> groups,
            Selection selection,
            ParquetOptions options,
            SliceBuffer.Source buffers) {
        this.file = file;
        this.allGroups =
                groups.stream().filter(group -> group.getNum_rows() != 0).toList();
        this.groups = allGroups.iterator();
        this.selection = selection;
        this.options = options;
        this.buffers = buffers;
    }

    @Override
    public @Nullable Slice next() throws IOException {
        if (waiting.isEmpty() && !groups.hasNext()) {
            return null;
        }
        SliceBuffer buffer = buffers.take();
        try {
            List<Stripe> stripes = nextStripes(groups, waiting, buffer.capacity());
            int byteCount = byteCount(stripes);
            buffer = grow(buffer, byteCount, 0);
            read(stripes, buffer.bytes());
            buffer = grow(buffer, byteCount, UnpackedPages.peakBytes(stripes, buffer.bytes()));
            return new ParquetSlice(stripes, buffer, byteCount, selection, options);
        } catch (Unreadable fault) {
            buffer.release();
            throw fault.asBadFile();
        } catch (IOException | RuntimeException e) {
            buffer.release();
            throw e;
        }
    }

    /** Reads the first rows anew: few loads ask, so a copy is not worth keeping. */
    @Override
    public Records sample() {
        try {
            List<Stripe> stripes = nextStripes(allGroups.iterator(), new ArrayDeque<>(), SAMPLE_BYTES);
            byte[] bytes = new byte[byteCount(stripes) + SliceBuffer.PADDING];
            read(stripes, bytes);
            // Pages that no slice could hold fail the file when their turn comes.
            boolean fits = UnpackedPages.peakBytes(stripes, bytes) <= buffers.maxSliceBytes();
            return new ParquetRecords(fits ? stripes : List.of(), bytes, selection, options);
        } catch (Unreadable | BadFile damage) {
            // So does damage.
            return new ParquetRecords(List.of(), new byte[0], selection, options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public List<SourceColumn> columns() {
        return selection.root().members().stream()
                .map(column -> new SourceColumn(
                        column.name(),
                        column.node().columnType(),
                        column.node().definedAt() > 0,
                        column.node() instanceof Node.Leaf leaf
                                && leaf.meaning().kind() == Meaning.Kind.INT96))
                .toList();
    }

    @Override
    public void close() {}

    private SliceBuffer grow(SliceBuffer buffer, int storedBytes, long unpackedBytes) throws IOException {
        return buffers.growToUnpack(buffer, storedBytes, unpackedBytes, "Parquet pages", "write it with smaller pages");
    }

    private List<Stripe> nextStripes(Iterator<RowGroup> groups, Deque<Stripe> waiting, int capacity)
            throws IOException {
        List<Stripe> stripes = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        while (rows < ENOUGH_ROWS && (!waiting.isEmpty() || groups.hasNext())) {
            if (waiting.isEmpty()) {
                Stripe group = Stripe.of(groups.next(), selection, file.size());
                waiting.addAll(GroupCutter.cut(group, file, (long) BUFFERS_PER_STRIPE * capacity));
            }
            bytes += waiting.getFirst().byteCount();
            if (bytes > capacity && !stripes.isEmpty()) {
                break;
            }
            if (bytes > MAX_STRIPE_BYTES) {
                throw Unreadable.unsupported("pages that take over 1 GiB together", "Write it with smaller pages.");
            }
            rows += waiting.getFirst().rows();
            stripes.add(waiting.removeFirst());
        }
        return stripes;
    }

    private static int byteCount(List<Stripe> stripes) {
        return (int) stripes.stream().mapToLong(Stripe::byteCount).sum();
    }

    /** Lays the chunks end to end in their order, and fetches neighbours in the file with one request. */
    private void read(List<Stripe> stripes, byte[] target) throws IOException {
        List<Transfer> transfers = new ArrayList<>();
        int destination = 0;
        for (Stripe stripe : stripes) {
            for (Stripe.Chunk chunk : stripe.chunks()) {
                for (Stripe.Span span : chunk.spans()) {
                    transfers.add(new Transfer(span, destination));
                    destination += (int) span.length();
                }
            }
        }
        transfers.sort(Comparator.comparingLong(transfer -> transfer.span().offset()));
        int first = 0;
        for (int next = 1; next <= transfers.size(); next++) {
            if (next == transfers.size() || !areNeighbours(transfers.get(next - 1), transfers.get(next))) {
                fetch(transfers.subList(first, next), target);
                first = next;
            }
        }
    }

    private static boolean areNeighbours(Transfer earlier, Transfer later) {
        long gap = later.span().offset() - earlier.span().end();
        return gap >= 0 && gap <= SMALL_GAP_BYTES;
    }

    private void fetch(List<Transfer> neighbours, byte[] target) throws IOException {
        long at = neighbours.get(0).span().offset();
        long end = neighbours.get(neighbours.size() - 1).span().end();
        try (InputStream range = file.range(at, end - at)) {
            for (Transfer transfer : neighbours) {
                range.skipNBytes(transfer.span().offset() - at);
                int length = (int) transfer.span().length();
                if (range.readNBytes(target, transfer.destination(), length) < length) {
                    throw new BadFile("The Parquet file is cut short. Upload it again once it is complete.");
                }
                at = transfer.span().end();
            }
        }
    }

    private record ParquetSlice(
            List<Stripe> stripes, SliceBuffer buffer, int byteCount, Selection selection, ParquetOptions options)
            implements Slice {
        @Override
        public Records records() {
            return new ParquetRecords(stripes, buffer.bytes(), selection, options);
        }

        @Override
        public void close() {
            buffer.release();
        }
    }
}
