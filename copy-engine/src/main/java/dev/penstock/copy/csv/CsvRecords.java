package dev.penstock.copy.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Records.SourcePosition;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.input.Slicer;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.expressions.text.Utf8;
import dev.penstock.store.types.ColumnType;

/** The records of one CSV slice, in windows. It skips empty lines and rejects malformed records. */
final class CsvRecords implements Records {
    private static final int WINDOW_BYTES = 24 << 10;
    /** A window of wide records grows to this many rows, so that each column's loop has enough work. */
    private static final int MIN_ROWS = 64;

    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_ROWS = 1024;

    private final CsvLayout layout;
    private final byte[] bytes;
    private final Slicer.Piece piece;
    private final RecordScanner scanner;
    private final CsvFieldDecoder decoder;
    private final int width;
    private final int maxRows;
    private final boolean startsFile;

    /** Longer records go through {@link #checkIrregularRecord}. It is -1 if the options require that for all. */
    private final int maxFastPathBytes;

    private int rows;
    private boolean ascii;
    private int windowStart;
    /** A record's start offset and the line breaks before it, from which line numbers are counted on demand. */
    private int countedTo;

    private int countedLineBreaks;
    private int[] errorOffsets = new int[0];
    private long emptyLines;
    private boolean allFit;
    private Rejections windowRejections = new Rejections();
    private int decodedField;

    CsvRecords(CsvLayout layout, Slicer.Piece piece, boolean startsFile) {
        this.layout = layout;
        this.piece = piece;
        this.bytes = piece.buffer().bytes();
        this.scanner = new RecordScanner(layout.dialect(), bytes, piece.from(), piece.end());
        this.decoder = new CsvFieldDecoder(
                layout.dialect(),
                layout.options().fields(),
                (error, row) -> windowRejections.reject(row, decodedField, error));
        this.width = layout.width();
        this.maxRows =
                Math.max(MIN_ROWS, Math.min(MAX_ROWS, (1 << 16) / layout.shape().rowWidth()));
        this.startsFile = startsFile;
        this.allFit = layout.matchesAnyName();
        this.maxFastPathBytes =
                (layout.options().multiLine() || layout.dialect().terminator() == null)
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
            boolean regular = scanner.fields == width
                    && scanner.error == RecordScanner.QuoteError.NONE
                    && !scanner.spansLines
                    && scanner.recordEnd - start <= maxFastPathBytes;
            if (!regular) {
                checkIrregularRecord(first, start, rejections);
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
    public SourcePosition positionOf(int row, int field) {
        int first = row * (width + 1);
        int recordStart = scanner.bounds[first] + scanner.gap;
        int offset = recordStart;
        if (field == Rejections.WHOLE_RECORD) {
            offset = errorOffsets[row];
        } else if (layout.positions()[field] != CsvLayout.ABSENT) {
            offset = startOfField(first + layout.positions()[field]);
        }
        int lineStart = offset;
        while (lineStart > recordStart && CsvDialect.lineBreakAt(bytes, lineStart - 1, offset) == 0) {
            lineStart--;
        }
        return new SourcePosition(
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

    /** A field's start offset. A missing field is placed at the end of its record. */
    private int startOfField(int bound) {
        return Math.min(scanner.bounds[bound] + scanner.gap, scanner.bounds[bound + 1]);
    }

    private boolean isWindowFull(int next) {
        int taken = next - windowStart;
        return rows >= maxRows || (taken >= WINDOW_BYTES && (rows >= MIN_ROWS || (rows > 0 && taken >= MAX_BYTES)));
    }

    private boolean isTooLong(int start) {
        return scanner.recordEnd - start > layout.options().maxRecordBytes();
    }

    /** Rejects an irregular record, or pads or trims it to the expected number of fields. */
    private void checkIrregularRecord(int first, int start, Rejections rejections) {
        int fields = scanner.fields;
        if (fields == width + 1 && layout.trailingSeparator() && scanner.lastFieldIsBlank()) {
            fields = width;
        }
        allFit &= !layout.suggestsOtherDialect(fields) && scanner.error == RecordScanner.QuoteError.NONE;

        BadValueException error = null;
        int offset = start;
        // Check the length first: reading stops at an overlong record, so a row-level error must not hide it.
        if (isTooLong(start) && scanner.error != RecordScanner.QuoteError.UNCLOSED_QUOTE) {
            error = CsvErrors.tooLong(layout.options());
        } else if (scanner.error != RecordScanner.QuoteError.NONE) {
            offset = scanner.errorAt;
            error = CsvErrors.ofQuote(scanner, layout, bytes, isTooLong(start));
        } else if (!layout.options().multiLine() && layout.dialect().holdsTerminator(bytes, start, scanner.recordEnd)) {
            error = CsvErrors.terminatorInField(bytes, start, scanner.recordEnd);
        } else if (layout.refuses(fields)) {
            offset = fields > width ? scanner.bounds[first + width] : scanner.recordEnd;
            error = CsvErrors.ofFieldCount(
                    layout, fields, startsFile && start == piece.from(), bytes, start, scanner.recordEnd);
        } else if (layout.options().infersEscape() && ambiguousBackslash(start) >= 0) {
            offset = ambiguousBackslash(start);
            error = CsvErrors.ambiguousEscapes(bytes, start, scanner.recordEnd);
        }
        scanner.resize(first, error == null ? Math.min(fields, width) : 0, width);
        if (error != null) {
            if (errorOffsets.length == 0) {
                errorOffsets = new int[maxRows];
            }
            errorOffsets[rows] = offset;
            rejections.reject(rows, Rejections.WHOLE_RECORD, error);
        }
    }

    /**
     * The first backslash in the last record whose meaning depends on whether backslashes are escapes, or -1. One
     * before a delimiter can only be an escape, and {@code \N} is NULL either way.
     */
    private int ambiguousBackslash(int start) {
        CsvDialect dialect = layout.dialect();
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
