package dev.penstock.copy.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.copy.format.NameMatches;
import dev.penstock.copy.format.Records;
import dev.penstock.copy.format.Records.SourcePosition;
import dev.penstock.copy.format.Rejections;
import dev.penstock.copy.typed.TypedCopy;
import dev.penstock.copy.typed.TypedFiles;
import dev.penstock.copy.typed.ValueFormatter;
import dev.penstock.expressions.text.BadValueException;
import dev.penstock.expressions.text.TextValues;
import dev.penstock.store.columns.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The rows of a Parquet slice, decoded a window at a time for all wanted columns. Corrupt data ends the slice with one
 * rejected row, which fails the file.
 */
final class ParquetRecords implements Records {
    /** Wide rows get shorter windows, of about this size. */
    private static final long WINDOW_BYTES = 4 << 20;

    private final Iterator<RowRange> rowRanges;
    private final ByteCursor stored;
    private final ParquetProjection projection;
    private final ParquetOptions options;
    /** The column readers, by leaf index. Only those of wanted columns are set. */
    private final ColumnReader[] columns;

    private final List<ColumnReader> readers = new ArrayList<>();
    private final Map<Integer, FieldTextWriter> fieldTexts = new HashMap<>();
    private final ValueFormatter text = new ValueFormatter();
    private final TextValues values = new TextValues();
    private final long[] scratch = new long[ColumnReader.WINDOW_ROWS];
    private Rejections rejections = new Rejections();
    private long leftInRange;
    private boolean rangeEndsGroup;
    private int windowRows;
    private long rowsBefore;
    private int size;
    private boolean corrupt;

    /** {@code bytes} holds the row ranges' column chunks, concatenated in order. */
    ParquetRecords(List<RowRange> rowRanges, byte[] bytes, ParquetProjection projection, ParquetOptions options) {
        this.rowRanges = rowRanges.iterator();
        this.stored = new ByteCursor(bytes, 0, bytes.length);
        this.projection = projection;
        this.options = options;
        this.columns = new ColumnReader[projection.root().leaves().size()];
    }

    @Override
    public boolean advance(Rejections errors) {
        rejections = errors;
        rowsBefore += size;
        size = 0;
        if (corrupt || (leftInRange == 0 && !rowRanges.hasNext())) {
            return false;
        }
        try {
            if (leftInRange == 0) {
                start(rowRanges.next());
            }
            readWindow();
        } catch (ParquetReadException error) {
            corrupt = true;
            size = 1;
            errors.reject(0, Rejections.WHOLE_RECORD, error.asBadValue());
        }
        return true;
    }

    private void start(RowRange rowRange) {
        readers.clear();
        long bytesPerRow = 1;
        for (RowRange.Chunk chunk : rowRange.chunks()) {
            ColumnReader reader = new ColumnReader(chunk, stored.split(chunk.byteCount()));
            reader.start();
            readers.add(reader);
            columns[chunk.leaf().index()] = reader;
            bytesPerRow += Math.max(0, Math.min(reader.bytesPerRow(), WINDOW_BYTES));
        }
        windowRows = (int) Math.max(1, Math.min(WINDOW_BYTES / bytesPerRow, ColumnReader.WINDOW_ROWS));
        leftInRange = rowRange.rows();
        rangeEndsGroup = rowRange.endsGroup();
    }

    private void readWindow() {
        size = (int) Math.min(leftInRange, windowRows);
        leftInRange -= size;
        for (ColumnReader reader : readers) {
            reader.read(size);
            ParquetReadException.check(
                    leftInRange > 0 || !rangeEndsGroup || !reader.hasMore(),
                    "a column has more rows than its row group");
        }
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public TextValues field(int index) {
        ParquetProjection.FieldSource fieldSource = projection.fieldSources().get(index);
        text.truncate(0);
        values.reset(text.bytes(), size, false);
        if (corrupt || fieldSource.node() == null) {
            IntStream.range(0, size).forEach(values::setNull);
            return values;
        }
        FieldTextWriter field =
                fieldTexts.computeIfAbsent(index, unused -> new FieldTextWriter(fieldSource, columns, options, text));
        for (int row = 0; row < size; row++) {
            write(field, index, row);
        }
        values.moveTo(text.bytes());
        if (field.isCheckedJson()) {
            values.markCheckedJson();
        }
        return values;
    }

    private void write(FieldTextWriter field, int index, int row) {
        int start = text.length();
        try {
            if (rejections.rows().get(row)) {
                values.setNull(row);
            } else {
                field.write(row, values);
            }
        } catch (BadValueException | ParquetReadException error) {
            text.truncate(start);
            values.setNull(row);
            rejections.reject(
                    row,
                    index,
                    error instanceof ParquetReadException corruption
                            ? corruption.asBadValue()
                            : (BadValueException) error);
        }
    }

    @Override
    public boolean appendTyped(int index, Column target, Rejections errors) {
        ParquetProjection.FieldSource fieldSource = projection.fieldSources().get(index);
        return !corrupt
                && fieldSource.node() instanceof SchemaNode.Leaf leaf
                && fieldSource.rest().isEmpty()
                && !(leaf.logicalType().isString() && options.strings().mayChange(fieldSource.field()))
                && new TypedCopy(columns[leaf.index()], size, scratch)
                        .appendTo(target, fieldSource.field().type());
    }

    /** The columns that were read, as a JSON object. It stops at a value that JSON cannot hold. */
    @Override
    public String rawText(int row, int maxBytes) {
        if (corrupt || readers.isEmpty()) {
            return "{}";
        }
        ValueFormatter raw = new ValueFormatter();
        try {
            new JsonAssembler(raw, new ScalarWriter(raw, true, TypedFiles.VARIANT), columns, maxBytes)
                    .writeRow(projection.prunedSchema(), row);
        } catch (BadValueException | ParquetReadException stopped) {
            raw.ascii("...");
        }
        return new String(raw.bytes(), 0, Math.min(raw.length(), maxBytes), UTF_8);
    }

    @Override
    public NameMatches names() {
        return projection.names();
    }

    @Override
    public boolean lacks(int row, int field) {
        return projection.fieldSources().get(field).node() == null;
    }

    @Override
    public SourcePosition positionOf(int row, int field) {
        return new SourcePosition(rowsBefore + row + 1, 1);
    }

    @Override
    public long lines() {
        return rowsBefore + size;
    }
}
