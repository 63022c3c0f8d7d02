package dev.penstock.copy.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Slice;
import dev.penstock.copy.format.Slices;
import dev.penstock.copy.format.SourceColumn;
import dev.penstock.copy.input.BadFile;
import dev.penstock.copy.input.Slicer;
import dev.penstock.copy.text.BadValue;
import dev.penstock.store.history.LoadError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One CSV file: passes the lines above its data, settles its layout on the first slice, and cuts the rest. */
final class CsvSlices implements Slices {
    private static final int SAMPLE_BYTES = 1 << 20;
    private static final Pattern SEPARATOR_LINE =
            Pattern.compile("\"?sep=([^\"\\r\\n])\"?[\\r\\n]*", Pattern.CASE_INSENSITIVE);

    private final Slicer slicer;
    private final CsvOptions options;
    private final RecordShape shape;
    private final List<String> notes;
    private long linesSkipped;
    private List<SourceColumn> columns = List.of();
    private @Nullable Opening opening;

    private record Opening(CsvLayout layout, Slicer.Piece sample) {}

    CsvSlices(Slicer slicer, CsvOptions options, RecordShape shape, List<String> notes) {
        this.slicer = slicer;
        this.options = options;
        this.shape = shape;
        this.notes = new ArrayList<>(notes);
    }

    @Override
    public @Nullable Slice next() throws IOException {
        if (opening == null) {
            return first();
        }
        Slicer.Piece piece = slicer.next(new LastRecordStart(opening.layout().dialect()));
        return piece == null ? null : new CsvSlice(opening.layout(), piece, false);
    }

    @Override
    public Records sample() {
        Opening settled = requireNonNull(opening);
        return new CsvRecords(settled.layout(), settled.sample(), true);
    }

    @Override
    public List<SourceColumn> columns() {
        return columns;
    }

    @Override
    public long linesSkipped() {
        return linesSkipped;
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    @Override
    public void close() throws IOException {
        slicer.close();
    }

    private @Nullable Slice first() throws IOException {
        Dialect dialect = options.dialect();
        CsvHeader.refuseBinary(slicer.peek(8));
        Matcher separatorLine = SEPARATOR_LINE.matcher(
                new String(slicer.peek(16), UTF_8).lines().findFirst().orElse(""));
        if (separatorLine.matches()) {
            Dialect stated = dialect.withSeparator(separatorLine.group(1).charAt(0));
            dialect = options.separatorIsOpen() && !stated.isAmbiguous() ? stated : dialect;
            notes.add("Skipped the line sep=" + separatorLine.group(1) + ".");
            skipLine();
        }
        byte[] header = new byte[0];
        // SKIP_HEADER counts every line, but a 1 means the header, even below a line that names the separator.
        long linesAboveData =
                options.skipHeader() == 1 && !options.parseHeader() ? linesSkipped + 1 : options.skipHeader();
        while (linesSkipped < linesAboveData && !slicer.isExhausted()) {
            header = skipLine();
        }
        if (options.parseHeader()) {
            header = takeHeaderRecord(dialect);
        }
        Slicer.Piece sample = slicer.sample(SAMPLE_BYTES);
        Slicer.Piece piece = slicer.next(new LastRecordStart(dialect));
        try {
            Slicer.Piece top = piece != null && piece.length() > sample.length() ? piece : sample;
            CsvHeader heading = new CsvHeader(options, dialect, shape, header, top, linesSkipped);
            CsvLayout layout = heading.layout(notes);
            columns = shape.kind() == RecordShape.Kind.PICKED ? heading.columns() : List.of();
            opening = new Opening(layout, sample);
            return piece == null ? null : new CsvSlice(layout, piece, true);
        } catch (BadFile | RuntimeException e) {
            if (piece != null) {
                piece.buffer().release();
            }
            throw e;
        }
    }

    /** The first record that is not an empty row. Its names may hold line breaks. */
    private byte[] takeHeaderRecord(Dialect dialect) throws IOException {
        byte[] record;
        do {
            record = withinLimit(slicer.take((bytes, from, end) -> {
                RecordScanner scanner = new RecordScanner(dialect, bytes, from, end);
                return scanner.next() && scanner.position < end ? scanner.position : from;
            }));
            linesSkipped += RecordScanner.countLineBreaks(record, 0, record.length);
        } while (!slicer.isExhausted() && isEmptyRow(dialect, record));
        return record;
    }

    private boolean isEmptyRow(Dialect dialect, byte[] record) {
        byte[] line = new String(record, UTF_8).strip().getBytes(UTF_8);
        return options.skips(dialect, 2, line, 0, line.length);
    }

    private byte[] skipLine() throws IOException {
        byte[] line = withinLimit(slicer.take(CsvSlices::nextLineStart));
        linesSkipped++;
        return line;
    }

    private byte[] withinLimit(byte[] line) throws BadFile {
        int length = line.length;
        while (length > 0 && Dialect.lineBreakAt(line, length - 1, length) > 0) {
            length--;
        }
        if (length > options.maxRecordBytes()) {
            BadValue fault = CsvFaults.tooLong(options);
            throw new BadFile(new LoadError(
                    requireNonNull(fault.getMessage()), fault.code(), fault.sqlState(), linesSkipped + 1, 1, null));
        }
        return line;
    }

    private static int nextLineStart(byte[] bytes, int from, int end) {
        for (int at = from; at < end - 1; at++) {
            if (Dialect.lineBreakAt(bytes, at, end) == 1) {
                return at + 1;
            }
        }
        return from;
    }

    private record CsvSlice(CsvLayout layout, Slicer.Piece piece, boolean startsFile) implements Slice {
        @Override
        public Records records() {
            return new CsvRecords(layout, piece, startsFile);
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
