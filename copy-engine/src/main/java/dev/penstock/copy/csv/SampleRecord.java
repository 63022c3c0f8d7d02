package dev.penstock.copy.csv;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One record near the top of a CSV file, used to infer the layout. Its fields are decoded on demand, and trimmed. */
final class SampleRecord {
    private static final FieldRules AS_WRITTEN =
            new FieldRules(List.of(), false, true, CsvDialect.NONE, EscapeSequences.KEPT, true);

    private final CsvDialect dialect;
    private final byte[] bytes;
    private final int from;
    private final int limit;
    private final RecordScanner scanner;
    private final int size;
    private @Nullable CsvFieldDecoder decoder;

    SampleRecord(CsvDialect dialect, byte[] bytes, int from, int limit) {
        this.dialect = dialect;
        this.bytes = bytes;
        this.from = from;
        this.limit = limit;
        this.scanner = new RecordScanner(dialect, bytes, from, limit);
        this.size = scanner.next() && scanner.error == RecordScanner.QuoteError.NONE ? scanner.fieldsKept() : 0;
    }

    CsvDialect dialect() {
        return dialect;
    }

    int start() {
        return from;
    }

    /** False past the last record. */
    boolean exists() {
        return from < limit;
    }

    boolean isLast() {
        return scanner.position >= limit;
    }

    RecordScanner.QuoteError error() {
        return scanner.error;
    }

    int lineBreaks() {
        return scanner.lineBreaks;
    }

    /** The number of fields, or 0 if the record is malformed. */
    int size() {
        return size;
    }

    String get(int position) {
        if (decoder == null) {
            decoder = new CsvFieldDecoder(dialect, AS_WRITTEN, (error, row) -> {});
        }
        return decoder.decode(bytes, scanner, position, 0, 1, false, true)
                .getString(0)
                .strip();
    }

    List<String> fields() {
        return IntStream.range(0, size).mapToObj(this::get).toList();
    }

    /** This record, parsed again in another dialect. */
    SampleRecord in(CsvDialect other) {
        return new SampleRecord(other, bytes, from, limit);
    }

    SampleRecord next() {
        return new SampleRecord(dialect, bytes, scanner.position, limit);
    }

    /** The record that starts on the next line, even if this one has an open quote. */
    SampleRecord nextLine() {
        int next = CsvSlices.nextLineStart(bytes, from, limit);
        return new SampleRecord(dialect, bytes, next == from ? limit : next, limit);
    }

    boolean isEmptyRow(CsvOptions options, int width) {
        return exists() && options.skips(dialect, width, bytes, from, scanner.recordEnd);
    }

    /** This record if it is not empty, otherwise the next that is not. */
    SampleRecord skippingEmptyRows(CsvOptions options) {
        SampleRecord record = this;
        while (record.isEmptyRow(options, 2)) {
            record = record.next();
        }
        return record;
    }

    boolean holds(byte wanted) {
        return exists() && ByteSearch.last(bytes, from, scanner.recordEnd, wanted) >= from;
    }

    /** Whether the record has {@code width} fields, not counting an empty last one. */
    boolean hasWidth(int width) {
        return size == width || hasSurplusEmptyField(width);
    }

    boolean hasSurplusEmptyField(int width) {
        return size == width + 1 && scanner.lastFieldIsBlank();
    }

    boolean isAsWideAs(SampleRecord other) {
        return hasWidth(other.size) || other.hasWidth(size);
    }

    boolean hasBlankAfterEverySeparator() {
        int fields = size > 2 && scanner.lastFieldIsBlank() ? size - 1 : size;
        return fields > 1
                && IntStream.range(1, fields).allMatch(position -> {
                    int start = scanner.bounds[position] + scanner.gap;
                    return start < scanner.bounds[position + 1] && bytes[start] == ' ';
                });
    }
}
