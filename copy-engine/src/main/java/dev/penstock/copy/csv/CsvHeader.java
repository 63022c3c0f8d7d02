package dev.penstock.copy.csv;

import dev.penstock.copy.format.RecordShape;
import dev.penstock.copy.input.BadFile;
import dev.penstock.copy.input.SliceBuffer;
import dev.penstock.copy.input.Slicer;
import dev.penstock.store.history.LoadError;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads what the top of a file says about the rest: the order of its columns, and whether data starts there at all. */
final class CsvHeader {
    /** A title, notes and blank lines above a header rarely take more. */
    private static final int RECORDS_SEARCHED = 12;

    private final CsvOptions options;
    private final Dialect dialect;
    private final RecordShape shape;
    private final int width;

    CsvHeader(CsvOptions options, Dialect dialect, RecordShape shape) {
        this.options = options;
        this.dialect = dialect;
        this.shape = shape;
        this.width = shape.fields().size();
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

    /** Settles the layout from the last skipped line and the start of the data, and adds to the notes. */
    CsvLayout layout(byte[] header, Slicer.Piece data, long linesSkipped, List<String> notes) throws BadFile {
        byte[] padded = Arrays.copyOf(header, header.length + SliceBuffer.PADDING);
        RecordScanner headerScanner = new RecordScanner(dialect, padded, 0, header.length);
        int[] positions = IntStream.range(0, width).toArray();
        boolean trailingSeparator = false;
        if (headerScanner.next()) {
            if (data.length() == 0 && headerScanner.position < header.length) {
                throw faultAt(
                        linesSkipped,
                        "SKIP_HEADER counts lines whatever the RECORD_DELIMITER, and would skip every record."
                                + " End the header with a line break, or leave SKIP_HEADER out.");
            }
            if (headerScanner.fault == RecordScanner.Fault.UNCLOSED_QUOTE && options.skipHeader() == 1) {
                refuseWrappedHeader(header, data, linesSkipped);
            }
            trailingSeparator = hasSurplusEmptyField(headerScanner);
            int[] named = shape.wholeRow() ? positionsByName(headerScanner, padded) : null;
            if (named != null && !Arrays.equals(named, positions)) {
                positions = named;
                notes.add("Followed the header's order of columns.");
            }
        }

        byte[] bytes = data.buffer().bytes();
        RecordScanner scanner = new RecordScanner(dialect, bytes, data.from(), data.end());
        boolean atFirstRecord = true;
        for (int record = 0, start = data.from(); record < RECORDS_SEARCHED; record++, start = scanner.position) {
            long line = linesSkipped + scanner.lineBreaks + 1L;
            scanner.used = 0;
            if (!scanner.next()) {
                break;
            }
            // In one column, a value that happens to be its name is plausible anywhere but at the top.
            if ((width > 1 || (record == 0 && header.length == 0)) && positionsByName(scanner, bytes) != null) {
                throw faultAt(
                        line, "This line names the columns, and would load as data. Set SKIP_HEADER = " + line + ".");
            }
            if (atFirstRecord && !options.skips(dialect, width, bytes, start, scanner.recordEnd)) {
                trailingSeparator |= hasSurplusEmptyField(scanner);
                atFirstRecord = false;
            }
        }
        if (trailingSeparator) {
            notes.add("Ignored an empty last field.");
        }
        return new CsvLayout(options, dialect, shape, positions, trailingSeparator);
    }

    /** A spreadsheet's heading may hold a line break, and then the rest of the header would load as a row. */
    private void refuseWrappedHeader(byte[] firstLine, Slicer.Piece data, long linesSkipped) throws BadFile {
        int length = firstLine.length + data.length();
        byte[] joined = Arrays.copyOf(firstLine, length + SliceBuffer.PADDING);
        System.arraycopy(data.buffer().bytes(), data.from(), joined, firstLine.length, data.length());
        RecordScanner scanner = new RecordScanner(dialect, joined, 0, length);
        if (scanner.next() && scanner.fault == RecordScanner.Fault.NONE && scanner.fields >= width) {
            long lastLine = linesSkipped + RecordScanner.countLineBreaks(joined, 0, scanner.recordEnd);
            throw faultAt(linesSkipped, "A name in the header holds a line break. Set SKIP_HEADER = " + lastLine + ".");
        }
    }

    private static BadFile faultAt(long line, String message) {
        return new BadFile(new LoadError(message, "100000", "22000", line, 1, null));
    }

    private boolean hasSurplusEmptyField(RecordScanner scanner) {
        return scanner.fields == width + 1 && scanner.lastFieldIsBlank();
    }

    /** Where each wanted field stands, if the record names exactly those. */
    private int @Nullable [] positionsByName(RecordScanner scanner, byte[] bytes) {
        if ((scanner.fields != width && !hasSurplusEmptyField(scanner)) || scanner.fault != RecordScanner.Fault.NONE) {
            return null;
        }
        FieldDecoder decoder = new FieldDecoder(dialect, options.fields());
        int[] positions = new int[width];
        Arrays.fill(positions, -1);
        for (int position = 0; position < width; position++) {
            int field = shape.indexOf(
                    decoder.decode(bytes, scanner, position, 0, 1, false, true).getString(0));
            if (field < 0 || positions[field] >= 0) {
                return null;
            }
            positions[field] = position;
        }
        return positions;
    }
}
