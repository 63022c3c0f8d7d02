package dev.penstock.copy.xml;

import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.Slices;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.json.JsonLines;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One XML file, as buffers of JSON Lines. The reading thread parses the XML, and the others pick out the fields. */
final class XmlSlices implements Slices {
    private static final int SAMPLE_BYTES = 1 << 20;

    private final ElementReader reader;
    private final RecordShape shape;
    private final FormatSettings settings;
    private final SliceBuffer.Source buffers;
    private byte[] sample = new byte[0];

    /** The record that the last buffer had no room for. */
    private byte @Nullable [] waiting;

    XmlSlices(ElementReader reader, RecordShape shape, FormatSettings settings, SliceBuffer.Source buffers) {
        this.reader = reader;
        this.shape = shape;
        this.settings = settings;
        this.buffers = buffers;
    }

    @Override
    public @Nullable Slice next() throws IOException {
        waiting = waiting == null ? reader.next() : waiting;
        if (waiting == null) {
            return null;
        }
        SliceBuffer buffer = buffers.take();
        try {
            if (waiting.length >= buffer.capacity()) {
                buffer = buffers.grow(buffer, waiting.length + 1);
            }
            return fill(buffer);
        } catch (IOException | RuntimeException e) {
            buffer.release();
            throw e;
        }
    }

    @Override
    public Records sample() {
        return JsonLines.records(sample, 0, sample.length, shape, settings);
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private Slice fill(SliceBuffer buffer) throws IOException {
        byte[] bytes = buffer.bytes();
        IntStream.Builder lines = IntStream.builder();
        int end = 0;
        for (; waiting != null && waiting.length < buffer.capacity() - end; waiting = reader.next()) {
            System.arraycopy(waiting, 0, bytes, end, waiting.length);
            end += waiting.length;
            bytes[end++] = '\n';
            lines.add(reader.line());
        }
        bytes[end] = 0;
        if (sample.length == 0) {
            sample = Arrays.copyOf(bytes, Math.min(end, SAMPLE_BYTES));
        }
        return new XmlSlice(buffer, end, lines.build().toArray());
    }

    private final class XmlSlice implements Slice {
        private final SliceBuffer buffer;
        private final int end;
        private final int[] lines;

        XmlSlice(SliceBuffer buffer, int end, int[] lines) {
            this.buffer = buffer;
            this.end = end;
            this.lines = lines;
        }

        @Override
        public Records records() {
            return new XmlRecords(JsonLines.records(buffer.bytes(), 0, end, shape, settings), lines);
        }

        @Override
        public int byteCount() {
            return end;
        }

        @Override
        public void close() {
            buffer.release();
        }
    }
}
