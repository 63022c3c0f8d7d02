package dev.penstock.copy.json;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.SliceReader;
import dev.penstock.copy.input.Slicer;
import dev.penstock.copy.json.JsonFormat.OuterArray;
import dev.penstock.expressions.text.Utf8;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits a JSON file into slices of whole records, after deciding its layout from its first bytes. */
final class JsonSlices implements SliceReader {

    private final Slicer slicer;
    private final JsonProjection projection;
    private final JsonOptions options;
    private final OuterArray outerArray;
    private final List<String> notes = new ArrayList<>();
    private @Nullable FileStart fileStart;
    private long charactersOfOpenLine;

    private record FileStart(JsonLayout layout, JsonBoundaryFinder boundaries, Slicer.Piece sample) {}

    JsonSlices(Slicer slicer, JsonProjection projection, JsonOptions options, OuterArray outerArray) {
        this.slicer = slicer;
        this.projection = projection;
        this.options = options;
        this.outerArray = outerArray;
    }

    @Override
    public @Nullable Slice next() throws IOException {
        if (fileStart == null) {
            fileStart = open();
        }
        JsonBoundaryFinder boundaries = fileStart.boundaries();
        boolean startsInArray = boundaries.isInArray();
        Slicer.Piece piece = slicer.next(boundaries);
        if (piece == null) {
            return null;
        }
        byte[] bytes = piece.buffer().bytes();
        bytes[piece.end()] = 0;
        JsonChunk chunk = new JsonChunk(
                bytes, piece.from(), piece.end(), startsInArray, ending(boundaries), charactersOfOpenLine);
        if (!slicer.isExhausted()) {
            int lineStart = LineFeeds.start(bytes, piece.from(), piece.end());
            charactersOfOpenLine = (lineStart == piece.from() ? charactersOfOpenLine : 0)
                    + (Utf8.isAscii(bytes, lineStart, piece.end())
                            ? piece.end() - lineStart
                            : Utf8.characters(bytes, lineStart, piece.end()));
        }
        return new JsonSlice(fileStart.layout(), chunk, piece);
    }

    @Override
    public Records sample() {
        FileStart settled = requireNonNull(fileStart);
        Slicer.Piece sample = settled.sample();
        byte[] bytes = sample.buffer().bytes();
        return new JsonRecords(settled.layout(), JsonChunk.whole(bytes, sample.from(), sample.end()));
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    @Override
    public void close() throws IOException {
        slicer.close();
    }

    private FileStart open() throws IOException {
        Slicer.Piece sample = slicer.sample(JsonLayout.SAMPLE_BYTES);
        byte[] bytes = sample.buffer().bytes();
        JsonLayout.Start start = JsonLayout.Start.of(bytes, sample.from(), sample.end(), outerArray, notes);
        JsonLayout layout = new JsonLayout(projection, options, start.stripsArrays(), start.lineByLine());
        return new FileStart(layout, new JsonBoundaryFinder(layout), sample);
    }

    private JsonChunk.Ending ending(JsonBoundaryFinder boundaries) {
        if (slicer.isExhausted()) {
            return slicer.stoppedAtOverlongRecord() ? JsonChunk.Ending.OVERLONG : JsonChunk.Ending.END_OF_FILE;
        }
        return boundaries.isInArray() ? JsonChunk.Ending.IN_ARRAY : JsonChunk.Ending.BETWEEN_DOCUMENTS;
    }

    private record JsonSlice(JsonLayout layout, JsonChunk chunk, Slicer.Piece piece) implements Slice {
        @Override
        public Records records() {
            return new JsonRecords(layout, chunk);
        }

        @Override
        public int byteCount() {
            return piece.length();
        }

        @Override
        public void close() {
            piece.buffer().release();
        }
    }
}
