package dev.penstock.copy.csv;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.format.Selector;
import dev.penstock.copy.format.SourceColumn;
import dev.penstock.copy.input.BadFile;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.input.Slicer;
import dev.penstock.store.history.LoadError;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads what the top of a file says about the rest: which column is where, and whether data starts there at all. */
final class CsvHeader {
    /** A title, notes and blank lines above a header rarely take more. */
    private static final int RECORDS_SEARCHED = 12;

    private static final FieldRules AS_WRITTEN = new FieldRules(List.of(), false, true, Dialect.NONE);

    private final CsvOptions options;
    private final Dialect dialect;
    private final RecordShape shape;
    private final byte[] header;
    private final Slicer.Piece data;
    private final long linesSkipped;
    private final RecordScanner headerScanner;
    private final List<String> names;

    /** Takes the last line above the data, which may be empty, and the start of the data. */
    CsvHeader(
            CsvOptions options,
            Dialect dialect,
            RecordShape shape,
            byte[] header,
            Slicer.Piece data,
            long linesSkipped) {
        this.options = options;
        this.dialect = dialect;
        this.shape = shape;
        this.header = header;
        this.data = data;
        this.linesSkipped = linesSkipped;
        byte[] padded = Arrays.copyOf(header, header.length + SliceBuffer.PADDING);
        this.headerScanner = new RecordScanner(dialect, padded, 0, header.length);
        this.names = headerScanner.next() ? texts(headerScanner, padded) : List.of();
    }

    /** Refuses what would otherwise load into text columns as gibberish. */
    static void refuseBinary(byte[] start) throws BadFile {
        String text = new String(start, StandardCharsets.ISO_8859_1);
        if (text.startsWith("PAR1\u0015") || text.startsWith("Obj\u0001")) {
            throw new BadFile("The file is " + (text.startsWith("P") ? "Parquet" : "Avro")
                    + ", and its format says CSV. Correct the TYPE, or the PATTERN.");
        }
        if (text.matches("(?s)([^\0]\0){4}|(\0[^\0]){4}")) {
            throw new BadFile("Every other byte is zero, as in UTF-16. State ENCODING = 'UTF16"
                    + (start[0] == 0 ? "BE" : "LE") + "'.");
        }
    }

    /** The header's names under PARSE_HEADER, and otherwise c1, c2 and so on. */
    List<SourceColumn> columns() {
        List<String> all = names;
        if (!options.parseHeader()) {
            RecordScanner first = new RecordScanner(dialect, data.buffer().bytes(), data.from(), data.end());
            all = IntStream.rangeClosed(1, first.next() ? first.fieldsKept() : 0)
                    .mapToObj(number -> "c" + number)
                    .toList();
        }
        return all.stream().map(name -> new SourceColumn(name, null, true)).toList();
    }

    /** Settles the layout, and adds to the notes. */
    CsvLayout layout(List<String> notes) throws BadFile {
        refuseMisplacedHeaderEnd();
        if (shape.kind() == RecordShape.Kind.NAMED) {
            return namedLayout();
        }
        int[] positions = shape.fields().stream()
                .mapToInt(field -> ((Selector.Position) field.selector()).index())
                .toArray();
        int width = IntStream.of(positions).max().orElse(0) + 1;
        if (!options.infers()) {
            return new CsvLayout(options, dialect, shape, width, positions, false, false);
        }
        int[] named = shape.wholeRow() ? positionsByName(names) : null;
        if (named != null && !Arrays.equals(named, positions)) {
            positions = named;
            notes.add("Followed the header's order of columns.");
        }
        boolean trailingSeparator = examineFirstRecords(width, positions) || hasSurplusEmptyField(names, width);
        if (trailingSeparator && shape.wholeRow()) {
            notes.add("Ignored an empty last field.");
        }
        return new CsvLayout(options, dialect, shape, width, positions, trailingSeparator, false);
    }

    private CsvLayout namedLayout() throws BadFile {
        Map<String, Integer> exact = new HashMap<>();
        shape.fields().forEach(field -> exact.put(field.name(), exact.size()));
        boolean caseSensitive = ((Selector.Named) shape.fields().get(0).selector()).caseSensitive();
        int[] positions = new int[shape.fields().size()];
        Arrays.fill(positions, CsvLayout.ABSENT);
        boolean otherNames = false;
        for (int position = 0; position < names.size(); position++) {
            String name = names.get(position);
            int field = caseSensitive ? exact.getOrDefault(name, -1) : shape.indexOf(name);
            if (field < 0) {
                otherNames |= !name.isEmpty();
            } else if (positions[field] != CsvLayout.ABSENT) {
                throw faultAt(
                        linesSkipped,
                        "The header names column " + shape.fields().get(field).name() + " twice. Rename one of them.");
            } else {
                positions[field] = position;
            }
        }
        // A separator that ends every line, or all but the header, adds no column.
        boolean unnamedLast = names.size() > 1 && names.get(names.size() - 1).isEmpty();
        int width = Math.max(1, names.size() - (unnamedLast ? 1 : 0));
        return new CsvLayout(options, dialect, shape, width, positions, options.infers(), otherNames);
    }

    /** Refuses a header that would load as data, and tells whether the first record has a surplus empty field. */
    private boolean examineFirstRecords(int width, int[] positions) throws BadFile {
        byte[] bytes = data.buffer().bytes();
        RecordScanner scanner = new RecordScanner(dialect, bytes, data.from(), data.end());
        Optional<Boolean> firstHasSurplus = Optional.empty();
        for (int record = 0, start = data.from(); record < RECORDS_SEARCHED; record++, start = scanner.position) {
            long line = linesSkipped + scanner.lineBreaks + 1L;
            scanner.used = 0;
            if (!scanner.next()) {
                break;
            }
            // In one column, a value that happens to be its name is plausible anywhere but at the top.
            boolean mayBeHeader = positions.length > 1 || (record == 0 && header.length == 0);
            if (mayBeHeader
                    && startsWithName(scanner, bytes, positions[0])
                    && namesTheColumns(texts(scanner, bytes), positions)) {
                throw faultAt(
                        line, "This line names the columns, and would load as data. Set SKIP_HEADER = " + line + ".");
            }
            if (firstHasSurplus.isEmpty() && !options.skips(dialect, width, bytes, start, scanner.recordEnd)) {
                firstHasSurplus = Optional.of(scanner.fields == width + 1 && scanner.lastFieldIsBlank());
            }
        }
        return firstHasSurplus.orElse(false);
    }

    /** Spares nearly every record the decoding of its other fields. */
    private boolean startsWithName(RecordScanner scanner, byte[] bytes, int position) {
        return position < scanner.fieldsKept()
                && shape.indexOf(text(new FieldDecoder(dialect, AS_WRITTEN), scanner, bytes, position)) >= 0;
    }

    private boolean namesTheColumns(List<String> record, int[] positions) {
        return positionsByName(record) != null
                || IntStream.range(0, positions.length)
                        .allMatch(field -> positions[field] < record.size()
                                && shape.indexOf(record.get(positions[field])) == field);
    }

    private void refuseMisplacedHeaderEnd() throws BadFile {
        if (header.length > 0 && data.length() == 0 && headerScanner.position < header.length) {
            throw faultAt(
                    linesSkipped,
                    "SKIP_HEADER counts lines whatever the RECORD_DELIMITER, and would skip every record."
                            + " End the header with a line break, or leave SKIP_HEADER out.");
        }
        if (headerScanner.fault == RecordScanner.Fault.UNCLOSED_QUOTE && options.parseHeader()) {
            throw faultAt(linesSkipped, "A quote in the header is never closed. Close it.");
        }
        if (headerScanner.fault == RecordScanner.Fault.UNCLOSED_QUOTE && options.skipHeader() == 1) {
            refuseWrappedHeader();
        }
    }

    /** A spreadsheet's heading may hold a line break, and then the rest of the header would load as a row. */
    private void refuseWrappedHeader() throws BadFile {
        int length = header.length + data.length();
        byte[] joined = Arrays.copyOf(header, length + SliceBuffer.PADDING);
        System.arraycopy(data.buffer().bytes(), data.from(), joined, header.length, data.length());
        RecordScanner scanner = new RecordScanner(dialect, joined, 0, length);
        if (scanner.next()
                && scanner.fault == RecordScanner.Fault.NONE
                && scanner.fields >= shape.fields().size()) {
            long lastLine = linesSkipped + RecordScanner.countLineBreaks(joined, 0, scanner.recordEnd);
            throw faultAt(linesSkipped, "A name in the header holds a line break. Set SKIP_HEADER = " + lastLine + ".");
        }
    }

    /** Where each wanted field stands, if the record names exactly those. */
    private int @Nullable [] positionsByName(List<String> record) {
        int[] positions = new int[shape.fields().size()];
        if (record.size() != positions.length && !hasSurplusEmptyField(record, positions.length)) {
            return null;
        }
        Arrays.fill(positions, CsvLayout.ABSENT);
        for (int position = 0; position < positions.length; position++) {
            int field = shape.indexOf(record.get(position));
            if (field < 0 || positions[field] != CsvLayout.ABSENT) {
                return null;
            }
            positions[field] = position;
        }
        return positions;
    }

    /** The fields of the scanner's only record, less their edge blanks; none if it is malformed. */
    private List<String> texts(RecordScanner scanner, byte[] bytes) {
        FieldDecoder decoder = new FieldDecoder(dialect, AS_WRITTEN);
        return IntStream.range(0, scanner.fault == RecordScanner.Fault.NONE ? scanner.fieldsKept() : 0)
                .mapToObj(position -> text(decoder, scanner, bytes, position))
                .toList();
    }

    private static String text(FieldDecoder decoder, RecordScanner scanner, byte[] bytes, int position) {
        return scanner.fault != RecordScanner.Fault.NONE
                ? ""
                : decoder.decode(bytes, scanner, position, 0, 1, false, true)
                        .getString(0)
                        .strip();
    }

    private static boolean hasSurplusEmptyField(List<String> record, int width) {
        return record.size() == width + 1 && record.get(width).isEmpty();
    }

    private static BadFile faultAt(long line, String message) {
        return new BadFile(new LoadError(message, "100000", "22000", line, 1, null));
    }
}
