package dev.penstock.copy.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Records.Place;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.input.Slicer;
import dev.penstock.expressions.text.BadValue;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.expressions.text.Utf8;
import dev.penstock.store.types.ColumnType;

/** The records of one slice: skips empty lines, rejects malformed records, and lines the rest up in windows. */
final class CsvRecords implements Records {
    private static final int WINDOW_BYTES = 24 << 10;
    /** Wide records overrun the window to this many, so that each column's loop has a run to work on. */
    private static final int FEWEST_ROWS = 64;

    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_ROWS = 1024;

    private final CsvLayout layout;
    private final byte[] bytes;
    private final Slicer.Piece piece;
    private final RecordScanner scanner;
    private final FieldDecoder decoder;
    private final int width;
    private final int maxRows;
    private final boolean startsFile;

    /** A longer record is examined. That is every record, where the scanner does not see all that may be wrong. */
    private final int longestUsual;

    private int rows;
    private boolean ascii;
    private int windowStart;
    /** A record's start and the line breaks before it; a place is counted from there when it is needed. */
    private int countedTo;

    private int countedLineBreaks;
    private int[] faultOffsets = new int[0];
    private long emptyLines;
    private boolean allFit;
    private Rejections windowRejections = new Rejections();
    private int decodedField;

    CsvRecords(CsvLayout layout, Slicer.Piece piece, boolean startsFile) {
        this.layout = layout;
        this.piece = piece;
        this.bytes = piece.buffer().bytes();
        this.scanner = new RecordScanner(layout.dialect(), bytes, piece.from(), piece.end());
        this.decoder = new FieldDecoder(
                layout.dialect(),
                layout.options().fields(),
                (fault, row) -> windowRejections.reject(row, decodedField, fault));
        this.width = layout.width();
        this.maxRows = Math.max(
                FEWEST_ROWS, Math.min(MAX_ROWS, (1 << 16) / layout.shape().rowWidth()));
        this.startsFile = startsFile;
        this.allFit = layout.matchesAnyName();
        this.longestUsual = (layout.options().multiLine() || layout.dialect().terminator() == null)
                        && !layout.options().infersEscape()
                ? layout.options().maxRecordBytes()
                : -1;
    }

    @Override
    public boolean advance(Rejections rejections) {
        windowRejections = rejections;
        rows = 0;
        scanner.used = 0;
        scanner.escapedFields.clear();
        windowStart = scanner.position;
        countedTo = windowStart;
        countedLineBreaks = scanner.lineBreaks;
        for (int start = windowStart; !isWindowFull(start) && scanner.next(); start = scanner.position) {
            int first = rows * (width + 1);
            if (layout.options().skips(layout.dialect(), width, bytes, start, scanner.recordEnd) && !isTooLong(start)) {
                scanner.used = first;
                emptyLines++;
                continue;
            }
            boolean usual = scanner.fields == width
                    && scanner.fault == RecordScanner.Fault.NONE
                    && !scanner.spansLines
                    && scanner.recordEnd - start <= longestUsual;
            if (!usual) {
                examine(first, start, rejections);
            }
            rows++;
        }
        ascii = Utf8.isAscii(bytes, windowStart, scanner.position);
        return rows > 0;
    }

    @Override
    public int size() {
        return rows;
    }

    @Override
    public TextValues field(int index) {
        if (layout.positions()[index] == CsvLayout.ABSENT) {
            return decoder.allNull(bytes, rows);
        }
        RecordShape.Field field = layout.shape().fields().get(index);
        boolean text = field.text()
                || (field.type() instanceof ColumnType.Binary
                        && layout.options().binaryIsText());
        decodedField = index;
        return decoder.decode(bytes, scanner, layout.positions()[index], width + 1, rows, ascii, text);
    }

    @Override
    public Place placeOf(int row, int field) {
        int first = row * (width + 1);
        int recordStart = scanner.bounds[first] + scanner.gap;
        int offset = recordStart;
        if (field == Rejections.WHOLE_RECORD) {
            offset = faultOffsets[row];
        } else if (layout.positions()[field] != CsvLayout.ABSENT) {
            offset = startOfField(first + layout.positions()[field]);
        }
        int lineStart = offset;
        while (lineStart > recordStart && Dialect.lineBreakAt(bytes, lineStart - 1, offset) == 0) {
            lineStart--;
        }
        return new Place(
                startLine(row) + RecordScanner.countLineBreaks(bytes, recordStart, offset),
                Utf8.characters(bytes, lineStart, offset) + 1L);
    }

    @Override
    public long startLine(int row) {
        int recordStart = scanner.bounds[row * (width + 1)] + scanner.gap;
        countedLineBreaks += recordStart >= countedTo
                ? RecordScanner.countLineBreaks(bytes, countedTo, recordStart)
                : -RecordScanner.countLineBreaks(bytes, recordStart, countedTo);
        countedTo = recordStart;
        return countedLineBreaks + 1L;
    }

    @Override
    public String rawText(int row, int maxBytes) {
        int start = scanner.bounds[row * (width + 1)] + scanner.gap;
        RecordScanner again =
                new RecordScanner(layout.dialect(), bytes, start, (int) Math.min(piece.end(), (long) start + maxBytes));
        return again.next() ? new String(bytes, start, again.recordEnd - start, UTF_8) : "";
    }

    @Override
    public NameMatches names() {
        return layout.names();
    }

    @Override
    public boolean lacks(int row, int field) {
        return layout.positions()[field] == CsvLayout.ABSENT;
    }

    @Override
    public long lines() {
        return scanner.lineBreaks;
    }

    @Override
    public long emptyLines() {
        return emptyLines;
    }

    @Override
    public boolean allFit() {
        return allFit;
    }

    /** A field that its record lacks is placed at the record's end. */
    private int startOfField(int bound) {
        return Math.min(scanner.bounds[bound] + scanner.gap, scanner.bounds[bound + 1]);
    }

    private boolean isWindowFull(int next) {
        int taken = next - windowStart;
        return rows >= maxRows || (taken >= WINDOW_BYTES && (rows >= FEWEST_ROWS || (rows > 0 && taken >= MAX_BYTES)));
    }

    private boolean isTooLong(int start) {
        return scanner.recordEnd - start > layout.options().maxRecordBytes();
    }

    /** Either rejects an unusual record or gives it the usual number of fields. */
    private void examine(int first, int start, Rejections rejections) {
        int fields = scanner.fields;
        if (fields == width + 1 && layout.trailingSeparator() && scanner.lastFieldIsBlank()) {
            fields = width;
        }
        allFit &= !layout.misfits(fields) && scanner.fault == RecordScanner.Fault.NONE;

        BadValue fault = null;
        int offset = start;
        // Nothing is read after a record past the limit, so no fault that spares the file may hide that one.
        if (isTooLong(start) && scanner.fault != RecordScanner.Fault.UNCLOSED_QUOTE) {
            fault = CsvFaults.tooLong(layout.options());
        } else if (scanner.fault != RecordScanner.Fault.NONE) {
            offset = scanner.faultAt;
            fault = CsvFaults.ofQuote(scanner, layout, bytes, isTooLong(start));
        } else if (!layout.options().multiLine() && layout.dialect().holdsTerminator(bytes, start, scanner.recordEnd)) {
            fault = CsvFaults.terminatorInField(bytes, start, scanner.recordEnd);
        } else if (layout.refuses(fields)) {
            offset = fields > width ? scanner.bounds[first + width] : scanner.recordEnd;
            fault = CsvFaults.ofFieldCount(
                    layout, fields, startsFile && start == piece.from(), bytes, start, scanner.recordEnd);
        } else if (layout.options().infersEscape() && doubtfulBackslash(start) >= 0) {
            offset = doubtfulBackslash(start);
            fault = CsvFaults.undecidedEscapes(bytes, start, scanner.recordEnd);
        }
        scanner.resize(first, fault == null ? Math.min(fields, width) : 0, width);
        if (fault != null) {
            if (faultOffsets.length == 0) {
                faultOffsets = new int[maxRows];
            }
            faultOffsets[rows] = offset;
            rejections.reject(rows, Rejections.WHOLE_RECORD, fault);
        }
    }

    /**
     * The last record's first backslash that would load otherwise in a file that happens to need no escapes, or -1. One
     * before a delimiter can only be an escape, and a NULL is the same either way.
     */
    private int doubtfulBackslash(int start) {
        Dialect dialect = layout.dialect();
        int end = scanner.recordEnd;
        for (int at = start; at < end; at++) {
            if (bytes[at] == '\\' && dialect.delimiterAt(bytes, at + 1, end) == 0) {
                boolean isNull = at + 1 < end
                        && bytes[at + 1] == 'N'
                        && (at + 2 == end || dialect.separatorAt(bytes, at + 2, end) > 0);
                boolean isStated = dialect.escape() == '\\' && bytes[at + 1] == dialect.quote();
                if (!isNull && !isStated) {
                    return at;
                }
            }
        }
        return -1;
    }
}
