package dev.penstock.copy.json;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.store.columns.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Packs the rows of a flattened JSON file into slices, each with its own copy of the wrappers that its rows need. */
final class FlatSlices implements SliceReader {

    /** What a row's objects take on the heap. It counts against the slice, which bounds one of tiny elements. */
    private static final int BYTES_PER_ROW = 128;

    /** A row, and where its text and its wrapper's are in the slice. A zero byte follows each. */
    record Placed(FlatRow row, int textAt, int wrapperAt) {}

    private final FlatLayout layout;
    private final FlatRowReader reader;
    private final SliceBuffer.Source buffers;
    private @Nullable Packed sample;

    /** A row that has been read, and is in no slice yet. */
    private @Nullable FlatRow waiting;

    FlatSlices(FlatLayout layout, FlatRowReader reader, SliceBuffer.Source buffers) {
        this.layout = layout;
        this.reader = reader;
        this.buffers = buffers;
    }

    @Override
    public @Nullable Slice next() throws IOException {
        FlatRow first = peek();
        if (first == null) {
            return null;
        }
        SliceBuffer buffer = buffers.take();
        try {
            if (sample == null) {
                // The first slice is also the sample, so its size is fixed. The buffer is held only for its
                // reservation, which also covers the batches.
                sample = new Packed(new byte[SliceBuffer.PADDING], buffer).fill(JsonLayout.SAMPLE_BYTES);
                return sample;
            }
            // Room for as much again, or a large wrapper would be copied for every few rows.
            long needed = 2 * wrapperBytes(first) + first.length() + 1 + BYTES_PER_ROW;
            if (needed > buffer.capacity()) {
                buffers.requireRoom(needed, "an element and fields around it", "select fewer of them");
                buffer = buffers.grow(buffer, (int) needed);
            }
            return new Packed(buffer.bytes(), buffer).fill(buffer.capacity());
        } catch (IOException | RuntimeException e) {
            buffer.release();
            throw e;
        }
    }

    @Override
    public Records sample() {
        return requireNonNull(sample).records();
    }

    @Override
    public List<String> notes() {
        return reader.notes();
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private @Nullable FlatRow peek() throws IOException {
        if (waiting == null) {
            waiting = reader.next();
        }
        return waiting;
    }

    private static long wrapperBytes(FlatRow row) {
        Wrapper wrapper = row.document().wrapper();
        return wrapper == null ? 0 : wrapper.text().length + 1;
    }

    private final class Packed implements Slice {
        private final SliceBuffer buffer;
        private final List<Placed> rows = new ArrayList<>();
        private byte[] bytes;
        private int used;

        Packed(byte[] bytes, SliceBuffer buffer) {
            this.bytes = bytes;
            this.buffer = buffer;
        }

        Packed fill(int capacity) throws IOException {
            long document = 0;
            int wrapperAt = -1;
            for (FlatRow row = peek(); row != null; row = peek()) {
                Wrapper wrapper = row.document().wrapper();
                boolean hasCopy = wrapperAt >= 0 && row.document().number() == document;
                long needed = (hasCopy ? 0 : wrapperBytes(row)) + row.length() + 1;
                if (used + needed + (long) BYTES_PER_ROW * (rows.size() + 1) > capacity) {
                    break;
                }
                if (!hasCopy) {
                    wrapperAt = wrapper == null ? -1 : append(wrapper.text(), 0, wrapper.text().length);
                    document = row.document().number();
                }
                rows.add(new Placed(
                        row,
                        append(reader.window.bytes, row.length() == 0 ? 0 : reader.textAt, row.length()),
                        wrapperAt));
                waiting = null;
            }
            return this;
        }

        private int append(byte[] source, int from, int length) {
            int start = used;
            bytes = Bytes.withCapacity(bytes, start + length + 1 + SliceBuffer.PADDING);
            System.arraycopy(source, from, bytes, start, length);
            bytes[start + length] = 0;
            used += length + 1;
            return start;
        }

        @Override
        public Records records() {
            return new FlatJsonRecords(layout, bytes, rows);
        }

        @Override
        public int byteCount() {
            return used;
        }

        @Override
        public void close() {
            buffer.release();
        }
    }
}
