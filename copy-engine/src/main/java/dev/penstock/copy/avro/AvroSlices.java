package dev.penstock.copy.avro;

import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.Slices;
import dev.penstock.copy.format.SourceColumn;
import dev.penstock.copy.input.SliceBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One Avro file, as slices of whole blocks. Their records are decoded on the threads that parse them. */
final class AvroSlices implements Slices {
    private static final int SAMPLE_BYTES = 1 << 18;
    private static final int ENOUGH_RECORDS = 1 << 20;

    private final Container file;
    private final AvroLayout layout;
    private final SliceBuffer.Source buffers;
    private volatile List<Block> sample = List.of();
    /** A block that has been read, and did not fit the last slice. */
    private @Nullable Block ahead;

    AvroSlices(Container file, AvroLayout layout, SliceBuffer.Source buffers) {
        this.file = file;
        this.layout = layout;
        this.buffers = buffers;
    }

    @Override
    public @Nullable Slice next() throws IOException {
        Block first = ahead != null ? ahead : nextWithRecords();
        if (first == null) {
            return null;
        }
        SliceBuffer buffer = buffers.take();
        try {
            if (first.length() > buffer.capacity()) {
                buffer = buffers.grow(buffer, first.length());
            }
            return fill(buffer, first);
        } catch (IOException | RuntimeException e) {
            buffer.release();
            throw e;
        }
    }

    private Slice fill(SliceBuffer buffer, Block first) throws IOException {
        List<Block> blocks = new ArrayList<>();
        List<Block> sampled = new ArrayList<>();
        int filled = 0;
        long records = 0;
        Block block = first;
        while (block != null && block.length() <= buffer.capacity() - filled && records < ENOUGH_RECORDS) {
            if (filled < SAMPLE_BYTES) {
                sampled.add(block);
            }
            System.arraycopy(block.bytes(), block.from(), buffer.bytes(), filled, block.length());
            blocks.add(new Block(block.records(), buffer.bytes(), filled, block.length()));
            filled += block.length();
            records += block.records();
            block = nextWithRecords();
        }
        ahead = block;
        if (sample.isEmpty()) {
            sample = sampled;
        }
        return new AvroSlice(layout, blocks, buffer, filled);
    }

    private @Nullable Block nextWithRecords() throws IOException {
        Block block = file.next();
        while (block != null && block.records() == 0) {
            block = file.next();
        }
        return block;
    }

    @Override
    public Records sample() {
        return new AvroRecords(layout, sample);
    }

    @Override
    public List<SourceColumn> columns() {
        return AvroColumns.of(layout.top().schema);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private record AvroSlice(AvroLayout layout, List<Block> blocks, SliceBuffer buffer, int byteCount)
            implements Slice {
        @Override
        public Records records() {
            return new AvroRecords(layout, blocks);
        }

        @Override
        public void close() {
            buffer.release();
        }
    }
}
