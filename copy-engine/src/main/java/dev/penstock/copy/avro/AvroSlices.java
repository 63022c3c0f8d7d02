package dev.penstock.copy.avro;

import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.format.SourceColumn;
import dev.penstock.copy.input.SliceBuffer;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits an Avro file into slices of whole blocks. Blocks are decompressed here, and decoded on the parsing threads.
 */
final class AvroSlices implements SliceReader {
    private static final int SAMPLE_BYTES = 1 << 18;
    private static final int TARGET_RECORDS = 1 << 20;

    private final ContainerFileReader file;
    private final AvroLayout layout;
    private final SliceBuffer.Source buffers;
    private volatile List<DataBlock> sample = List.of();
    /** Blocks that have been read, and are in no slice yet. */
    private final Deque<DataBlock> ahead = new ArrayDeque<>();

    /** A large block that follows those in {@code ahead}. It is decompressed only when it gets a slice buffer. */
    private @Nullable BlockReader large;

    AvroSlices(ContainerFileReader file, AvroLayout layout, SliceBuffer.Source buffers) {
        this.file = file;
        this.layout = layout;
        this.buffers = buffers;
    }

    @Override
    public @Nullable Slice next() throws IOException {
        if (sample.isEmpty()) {
            readSample();
        }
        DataBlock first = peek();
        if (first == null) {
            return large == null ? null : largeSlice(large);
        }
        SliceBuffer buffer = buffers.take();
        try {
            if (first.length() > buffer.capacity()) {
                buffer = buffers.grow(buffer, first.length());
            }
            return fill(buffer);
        } catch (IOException | RuntimeException e) {
            buffer.release();
            throw e;
        }
    }

    private Slice largeSlice(BlockReader reader) throws IOException {
        BlockReader.InBuffer decompressed = reader.readLarge(buffers);
        large = null;
        DataBlock block = decompressed.block();
        if (sample.isEmpty()) {
            byte[] start = Arrays.copyOfRange(
                    block.bytes(), block.from(), block.from() + Math.min(block.length(), SAMPLE_BYTES));
            sample = List.of(new DataBlock(block.records(), start, 0, start.length));
        }
        return new AvroSlice(layout, List.of(block), decompressed.buffer(), block.length());
    }

    private Slice fill(SliceBuffer buffer) throws IOException {
        List<DataBlock> blocks = new ArrayList<>();
        int filled = 0;
        long records = 0;
        for (DataBlock block = peek();
                block != null && block.length() <= buffer.capacity() - filled && records < TARGET_RECORDS;
                block = peek()) {
            System.arraycopy(block.bytes(), block.from(), buffer.bytes(), filled, block.length());
            blocks.add(new DataBlock(block.records(), buffer.bytes(), filled, block.length()));
            filled += block.length();
            records += block.records();
            ahead.removeFirst();
        }
        return new AvroSlice(layout, blocks, buffer, filled);
    }

    private void readSample() throws IOException {
        long bytes = 0;
        while (bytes < SAMPLE_BYTES && readAhead()) {
            bytes += Math.max(ahead.getLast().length(), ahead.getLast().records());
        }
        sample = List.copyOf(ahead);
    }

    private @Nullable DataBlock peek() throws IOException {
        return !ahead.isEmpty() || readAhead() ? ahead.getFirst() : null;
    }

    /** Reads one more small block. Returns false at a large block or the end of the file. */
    private boolean readAhead() throws IOException {
        while (large == null && (large = file.next()) != null) {
            DataBlock block = large.readIfSmall();
            if (block != null) {
                large = null;
                if (block.records() > 0) {
                    return ahead.add(block);
                }
            }
        }
        return false;
    }

    @Override
    public Records sample() {
        return new AvroRecords(layout, sample, null);
    }

    @Override
    public List<SourceColumn> columns() {
        return AvroTypes.columnsOf(layout.top().schema);
    }

    @Override
    public void close() throws IOException {
        try (file) {
            if (large != null) {
                large.close();
            }
        }
    }

    private record AvroSlice(AvroLayout layout, List<DataBlock> blocks, SliceBuffer buffer, int byteCount)
            implements Slice {
        @Override
        public Records records() {
            return new AvroRecords(layout, blocks, FlatRecords.of(layout));
        }

        @Override
        public void close() {
            buffer.release();
        }
    }
}
