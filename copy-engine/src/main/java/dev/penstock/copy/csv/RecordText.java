package dev.penstock.copy.csv;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One record near the top of a file, whose fields are decoded on demand, as written but for their edge blanks. */
final class RecordText {
    private static final FieldRules AS_WRITTEN =
            new FieldRules(List.of(), false, true, Dialect.NONE, EscapeSequences.KEPT, true);

    private final Dialect dialect;
    private final byte[] bytes;
    private final int from;
    private final int limit;
    private final RecordScanner scanner;
    private final int size;
    private @Nullable FieldDecoder decoder;

    RecordText(Dialect dialect, byte[] bytes, int from, int limit) {
        this.dialect = dialect;
        this.bytes = bytes;
        this.from = from;
        this.limit = limit;
        this.scanner = new RecordScanner(dialect, bytes, from, limit);
        this.size = scanner.next() && scanner.fault == RecordScanner.Fault.NONE ? scanner.fieldsKept() : 0;
    }

    Dialect dialect() {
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

    RecordScanner.Fault fault() {
        return scanner.fault;
    }

    int lineBreaks() {
        return scanner.lineBreaks;
    }

    /** How many fields it has; none if it is malformed. */
    int size() {
        return size;
    }

    String get(int position) {
        if (decoder == null) {
            decoder = new FieldDecoder(dialect, AS_WRITTEN, (fault, row) -> {});
        }
        return decoder.decode(bytes, scanner, position, 0, 1, false, true)
                .getString(0)
                .strip();
    }

    List<String> fields() {
        return IntStream.range(0, size).mapToObj(this::get).toList();
    }

    /** The record that starts at the same place in another dialect. */
    RecordText in(Dialect other) {
        return new RecordText(other, bytes, from, limit);
    }

    RecordText next() {
        return new RecordText(dialect, bytes, scanner.position, limit);
    }

    /** The record that starts on the next line, even if this one has an open quote. */
    RecordText nextLine() {
        int next = CsvSlices.nextLineStart(bytes, from, limit);
        return new RecordText(dialect, bytes, next == from ? limit : next, limit);
    }

    boolean isEmptyRow(CsvOptions options, int width) {
        return exists() && options.skips(dialect, width, bytes, from, scanner.recordEnd);
    }

    /** This record, or the first after it that is no empty row. */
    RecordText skippingEmptyRows(CsvOptions options) {
        RecordText record = this;
        while (record.isEmptyRow(options, 2)) {
            record = record.next();
        }
        return record;
    }

    boolean holds(byte wanted) {
        return exists() && ByteSearch.last(bytes, from, scanner.recordEnd, wanted) >= from;
    }

    /** Whether it has so many fields, or one more that is empty. */
    boolean hasWidth(int width) {
        return size == width || hasSurplusEmptyField(width);
    }

    boolean hasSurplusEmptyField(int width) {
        return size == width + 1 && scanner.lastFieldIsBlank();
    }

    boolean isAsWideAs(RecordText other) {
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
