package dev.penstock.copy.csv;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import dev.penstock.copy.format.SourceColumn;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.input.Slicer;
import dev.penstock.expressions.text.BadFileException;
import dev.penstock.store.history.LoadError;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Works out a CSV file's {@link CsvLayout} from its header and first records: how many fields, and which is which. */
final class CsvHeader {
    private static final int RECORDS_SEARCHED = 12;

    private final CsvOptions options;
    private final WantedColumns wanted;
    private final RecordShape shape;
    private final byte[] headerBytes;
    private final SampleRecord header;
    private final Slicer.Piece data;
    private final long linesSkipped;

    /** {@code header} is the last line above the data, and may be empty. {@code data} is a sample of what follows. */
    CsvHeader(CsvOptions options, WantedColumns wanted, byte[] header, Slicer.Piece data, long linesSkipped) {
        this.options = options;
        this.wanted = wanted;
        this.shape = wanted.shape();
        this.headerBytes = header;
        this.header = new SampleRecord(
                options.dialect(), Arrays.copyOf(header, header.length + SliceBuffer.PADDING), 0, header.length);
        this.data = data;
        this.linesSkipped = linesSkipped;
    }

    /** Rejects Parquet, Avro and UTF-16 files, which would otherwise load into text columns as garbage. */
    static void refuseBinary(byte[] start) throws BadFileException {
        String text = new String(start, StandardCharsets.ISO_8859_1);
        if (text.startsWith("PAR1\u0015") || text.startsWith("Obj\u0001")) {
            throw new BadFileException("The file is " + (text.startsWith("P") ? "Parquet" : "Avro")
                    + ", and its format says CSV. Correct the TYPE, or the PATTERN.");
        }
        if (text.matches("(?s)([^\0]\0){4}|(\0[^\0]){4}")) {
            throw new BadFileException("Every other byte is zero, as in UTF-16. State ENCODING = 'UTF16"
                    + (start[0] == 0 ? "BE" : "LE") + "'.");
        }
    }

    /** The columns: the header's names under PARSE_HEADER, else c1, c2 and so on. Further fields get empty names. */
    List<SourceColumn> columns() {
        List<String> names = new ArrayList<>(
                options.parseHeader()
                        ? header.fields()
                        : IntStream.rangeClosed(
                                        1,
                                        firstRecord().skippingEmptyRows(options).size())
                                .mapToObj(number -> "c" + number)
                                .toList());
        RecordScanner scanner =
                new RecordScanner(options.dialect(), data.buffer().bytes(), data.from(), data.end());
        for (int start = data.from(); scanner.next(); start = scanner.position, scanner.used = 0) {
            if (!options.skips(options.dialect(), 2, data.buffer().bytes(), start, scanner.recordEnd)) {
                names.addAll(Collections.nCopies(Math.max(0, scanner.fieldsKept() - names.size()), ""));
            }
        }
        return names.stream().map(name -> new SourceColumn(name, null, true)).toList();
    }

    /** Decides the layout, and adds a note for each thing that was inferred. */
    CsvLayout layout(List<String> notes) throws BadFileException {
        refuseMisplacedHeaderEnd();
        return switch (shape.kind()) {
            case NAMED -> namedLayout(notes);
            case WHOLE_ROW, LISTED -> positionalLayout(notes);
            case PICKED -> pickedLayout();
            case QUERIED -> layout(wanted.width(), CsvLayout.FieldCount.ANY, wanted.positions(), false);
            case EVERY_FIELD -> layout(wanted.width(), CsvLayout.FieldCount.AT_MOST, wanted.positions(), true);
        };
    }

    private CsvLayout layout(int width, CsvLayout.FieldCount count, int[] positions, boolean trailingSeparator) {
        return new CsvLayout(options, shape, width, count, positions, trailingSeparator, new NameMatches());
    }

    private CsvLayout positionalLayout(List<String> notes) throws BadFileException {
        int width = wanted.width();
        // Snowflake does not count the fields of a load with a column list.
        boolean exact = shape.wholeRow() || (options.infers() && !options.allowsAnyFieldCount());
        CsvLayout.FieldCount count = exact ? CsvLayout.FieldCount.EXACT : CsvLayout.FieldCount.ANY;
        int[] positions = wanted.positions();
        if (!options.infers()) {
            return layout(width, count, positions, false);
        }
        int[] named = shape.wholeRow() ? wanted.positionsIn(header) : null;
        if (named != null && !Arrays.equals(named, positions)) {
            positions = named;
            notes.add("Followed the header's order of columns.");
        }
        List<SampleRecord> rows = firstRows();
        boolean trailingSeparator = header.hasSurplusEmptyField(width)
                || (!rows.isEmpty() && rows.get(0).hasSurplusEmptyField(width));
        if (trailingSeparator && exact) {
            notes.add("Ignored an empty last field.");
        }
        return layout(width, count, positions, trailingSeparator);
    }

    /**
     * The layout for a COPY with a SELECT, which may leave fields out. The expected field count comes from the header,
     * or from the first record if ERROR_ON_COLUMN_COUNT_MISMATCH is set.
     */
    private CsvLayout pickedLayout() throws BadFileException {
        List<SampleRecord> rows = options.infers() ? firstRows() : List.of();
        SampleRecord model = null;
        if (!rows.isEmpty() && !options.allowsAnyFieldCount()) {
            boolean isHeader = rows.stream().anyMatch(header::isAsWideAs) || wanted.countNamedIn(header, 1) > 0;
            model = isHeader && header.size() > 1 ? header : options.checkFieldCount() != null ? rows.get(0) : null;
        }
        if (model == null || model.size() < wanted.width()) {
            return layout(wanted.width(), CsvLayout.FieldCount.ANY, wanted.positions(), false);
        }
        boolean headerAloneEndsInSeparator =
                model.hasSurplusEmptyField(rows.get(0).size());
        int width = Math.max(wanted.width(), model.size() - (headerAloneEndsInSeparator ? 1 : 0));
        return layout(width, CsvLayout.FieldCount.EXACT, wanted.positions(), true);
    }

    private CsvLayout namedLayout(List<String> notes) throws BadFileException {
        Map<String, Integer> exact = new HashMap<>();
        shape.fields().forEach(field -> exact.put(field.name(), exact.size()));
        boolean caseSensitive = ((Selector.Named) shape.fields().get(0).selector()).caseSensitive();
        int[] positions = new int[shape.fields().size()];
        Arrays.fill(positions, CsvLayout.ABSENT);
        // A separator that ends every line, or all but the header, adds no column.
        boolean unnamedLast = header.size() > 1 && header.get(header.size() - 1).isEmpty();
        int width = header.size() - (unnamedLast ? 1 : 0);
        NameMatches names = new NameMatches();
        int unnamed = 0;
        for (int position = 0; position < width; position++) {
            String name = header.get(position);
            int field = caseSensitive ? exact.getOrDefault(name, -1) : shape.indexOf(name);
            if (field < 0 && RecordShape.isBlank(name)) {
                unnamed++;
            } else if (field < 0) {
                names.addOther(name);
            } else if (positions[field] != CsvLayout.ABSENT) {
                throw errorAtLine(
                        linesSkipped,
                        "The header names column " + shape.fields().get(field).name() + " twice. Rename one of them.");
            } else {
                positions[field] = position;
                names.addMatch(field);
            }
        }
        if (unnamed > 0) {
            notes.add("Left out " + unnamed + (unnamed == 1 ? " field" : " fields") + " with no name in the header.");
        }
        return new CsvLayout(
                options, shape, Math.max(1, width), CsvLayout.FieldCount.EXACT, positions, options.infers(), names);
    }

    private SampleRecord firstRecord() {
        return new SampleRecord(options.dialect(), data.buffer().bytes(), data.from(), data.end());
    }

    /** The first non-empty records. Fails if one of them is a header, which would load as data. */
    private List<SampleRecord> firstRows() throws BadFileException {
        List<SampleRecord> rows = new ArrayList<>();
        long line = linesSkipped + 1;
        SampleRecord record = firstRecord();
        for (int count = 0; count < RECORDS_SEARCHED && record.exists(); count++, record = record.next()) {
            // With a single column, a value equal to the column's name counts as a header only on the first line.
            boolean mayBeHeader = wanted.positions().length > 1 || (count == 0 && headerBytes.length == 0);
            if (mayBeHeader && wanted.areAllNamedIn(record)) {
                throw errorAtLine(
                        line, "This line names the columns, and would load as data. Set SKIP_HEADER = " + line + ".");
            }
            if (!record.isEmptyRow(options, wanted.width())) {
                rows.add(record);
            }
            line += record.lineBreaks();
        }
        return rows;
    }

    private void refuseMisplacedHeaderEnd() throws BadFileException {
        if (data.length() == 0 && !header.isLast()) {
            throw errorAtLine(
                    linesSkipped,
                    "SKIP_HEADER counts lines whatever the RECORD_DELIMITER, and would skip every record."
                            + " End the header with a line break, or leave SKIP_HEADER out.");
        }
        if (header.error() == RecordScanner.QuoteError.UNCLOSED_QUOTE && options.parseHeader()) {
            throw errorAtLine(linesSkipped, "A quote in the header is never closed. Close it.");
        }
        if (header.error() == RecordScanner.QuoteError.UNCLOSED_QUOTE && options.skipHeader() == 1) {
            refuseWrappedHeader();
        }
    }

    /** Rejects a header with a line break in a quoted name, whose second line would otherwise load as a row. */
    private void refuseWrappedHeader() throws BadFileException {
        int length = headerBytes.length + data.length();
        byte[] joined = Arrays.copyOf(headerBytes, length + SliceBuffer.PADDING);
        System.arraycopy(data.buffer().bytes(), data.from(), joined, headerBytes.length, data.length());
        RecordScanner scanner = new RecordScanner(options.dialect(), joined, 0, length);
        if (scanner.next()
                && scanner.error == RecordScanner.QuoteError.NONE
                && scanner.fields >= shape.fields().size()) {
            long lastLine = linesSkipped + RecordScanner.countLineBreaks(joined, 0, scanner.recordEnd);
            throw errorAtLine(
                    linesSkipped, "A name in the header holds a line break. Set SKIP_HEADER = " + lastLine + ".");
        }
    }

    private static BadFileException errorAtLine(long line, String message) {
        return new BadFileException(new LoadError(message, "100000", "22000", line, 1, null));
    }
}
