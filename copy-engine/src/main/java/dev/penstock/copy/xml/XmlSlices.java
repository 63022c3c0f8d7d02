package dev.penstock.copy.xml;

import dev.penstock.copy.format.FormatSettings;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.json.JsonLines;
import dev.penstock.expressions.xml.ElementReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns an XML file into slices of JSON Lines. The thread that reads the file converts each element to JSON, and worker
 * threads then extract the fields from that.
 */
final class XmlSlices implements SliceReader {
    private static final int SAMPLE_BYTES = 1 << 20;

    private final ElementReader reader;
    private final RecordShape shape;
    private final FormatSettings settings;
    private final SliceBuffer.Source buffers;
    /** The first records as JSON Lines, from which value formats are inferred. */
    private byte[] sample = new byte[0];

    private record Element(byte[] json, int line) {}

    /** Records that have been read, and are in no slice yet. */
    private final Deque<Element> ahead = new ArrayDeque<>();

    XmlSlices(ElementReader reader, RecordShape shape, FormatSettings settings, SliceBuffer.Source buffers) {
        this.reader = reader;
        this.shape = shape;
        this.settings = settings;
        this.buffers = buffers;
    }

    @Override
    public @Nullable Slice next() throws IOException {
        if (sample.length == 0) {
            readSample();
        }
        Element waiting = peek();
        if (waiting == null) {
            return null;
        }
        SliceBuffer buffer = buffers.take();
        try {
            if (waiting.json().length >= buffer.capacity()) {
                buffer = buffers.grow(buffer, waiting.json().length + 1);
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

    private void readSample() throws IOException {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        while (lines.size() < SAMPLE_BYTES && readAhead()) {
            byte[] json = ahead.getLast().json();
            lines.write(json, 0, Math.min(json.length, SAMPLE_BYTES));
            lines.write('\n');
        }
        sample = lines.toByteArray();
    }

    private @Nullable Element peek() throws IOException {
        return !ahead.isEmpty() || readAhead() ? ahead.getFirst() : null;
    }

    private boolean readAhead() throws IOException {
        byte[] json = reader.next();
        return json != null && ahead.add(new Element(json, reader.line()));
    }

    private Slice fill(SliceBuffer buffer) throws IOException {
        byte[] bytes = buffer.bytes();
        IntStream.Builder lines = IntStream.builder();
        int end = 0;
        for (Element next = peek(); next != null && next.json().length < buffer.capacity() - end; next = peek()) {
            System.arraycopy(next.json(), 0, bytes, end, next.json().length);
            end += next.json().length;
            bytes[end++] = '\n';
            lines.add(ahead.removeFirst().line());
        }
        // The JSON parser may read one byte past the slice, so clear what the pooled buffer held there.
        bytes[end] = 0;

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
