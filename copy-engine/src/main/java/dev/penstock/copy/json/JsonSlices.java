package dev.penstock.copy.json;

import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.Slices;
import dev.penstock.copy.input.Slicer;
import dev.penstock.copy.json.JsonFormat.OuterArray;
import dev.penstock.expressions.text.Utf8;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One JSON file: settles its layout on its first bytes, and cuts it between records. */
final class JsonSlices implements Slices {
    private static final int SAMPLE_BYTES = 1 << 20;

    private final Slicer slicer;
    private final Selection selection;
    private final JsonOptions options;
    private final OuterArray outerArray;
    private final List<String> notes = new ArrayList<>();
    private @Nullable Opening opening;
    private long charactersOfOpenLine;

    private record Opening(JsonLayout layout, RecordCutter cutter, Slicer.Piece sample) {}

    JsonSlices(Slicer slicer, Selection selection, JsonOptions options, OuterArray outerArray) {
        this.slicer = slicer;
        this.selection = selection;
        this.options = options;
        this.outerArray = outerArray;
    }

    @Override
    public @Nullable Slice next() throws IOException {
        if (opening == null) {
            opening = open();
        }
        RecordCutter cutter = opening.cutter();
        boolean startsInArray = cutter.isInArray();
        Slicer.Piece piece = slicer.next(cutter);
        if (piece == null) {
            return null;
        }
        byte[] bytes = piece.buffer().bytes();
        bytes[piece.end()] = 0;
        Span span = new Span(bytes, piece.from(), piece.end(), startsInArray, ending(cutter), charactersOfOpenLine);
        if (!slicer.isExhausted()) {
            int lineStart = Lines.start(bytes, piece.from(), piece.end());
            charactersOfOpenLine = (lineStart == piece.from() ? charactersOfOpenLine : 0)
                    + (Utf8.isAscii(bytes, lineStart, piece.end())
                            ? piece.end() - lineStart
                            : Utf8.characters(bytes, lineStart, piece.end()));
        }
        return new JsonSlice(opening.layout(), span, piece);
    }

    @Override
    public Records sample() {
        Opening settled = requireNonNull(opening);
        Slicer.Piece sample = settled.sample();
        byte[] bytes = sample.buffer().bytes();
        return new JsonRecords(settled.layout(), Span.whole(bytes, sample.from(), sample.end()));
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    @Override
    public void close() throws IOException {
        slicer.close();
    }

    private Opening open() throws IOException {
        Slicer.Piece sample = slicer.sample(SAMPLE_BYTES);
        byte[] bytes = sample.buffer().bytes();
        int first = Tokens.afterBlanks(bytes, sample.from(), sample.end());
        boolean startsWithArray = first < sample.end() && bytes[first] == '[';
        boolean inferred = outerArray == OuterArray.STRIPPED_IF_FIRST && startsWithArray;
        if (inferred) {
            notes.add("Read with STRIP_OUTER_ARRAY = TRUE.");
        }
        boolean strips = inferred || outerArray == OuterArray.STRIPPED;
        // A line that the sample cuts short shows nothing.
        int judged = sample.length() < SAMPLE_BYTES ? sample.end() : Lines.start(bytes, first, sample.end());
        boolean lineByLine = !(strips && startsWithArray) && JsonLayout.looksLineByLine(bytes, first, judged);
        JsonLayout layout = new JsonLayout(selection, options, strips, lineByLine);
        return new Opening(layout, new RecordCutter(layout), sample);
    }

    private Span.Ending ending(RecordCutter cutter) {
        if (slicer.isExhausted()) {
            return slicer.stoppedAtOverlongRecord() ? Span.Ending.OVERLONG : Span.Ending.END_OF_FILE;
        }
        return cutter.isInArray() ? Span.Ending.IN_ARRAY : Span.Ending.BETWEEN_DOCUMENTS;
    }

    private record JsonSlice(JsonLayout layout, Span span, Slicer.Piece piece) implements Slice {
        @Override
        public Records records() {
            return new JsonRecords(layout, span);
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
