package dev.penstock.store.segments;

import dev.penstock.objectstore.access.ObjectWriter;
import dev.penstock.store.columns.Dictionary;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.segments.EncodedBatch.Coded;
import dev.penstock.store.segments.EncodedBatch.Compressed;
import dev.penstock.store.segments.EncodedBatch.EncodedColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes one segment file. Which of its columns are dictionary-encoded is fixed when it starts. */
final class SegmentFile implements AutoCloseable {
    private static final long FULL_BYTES = 64 << 20;
    private static final long FULL_DICTIONARY_BYTES = 8 << 20;

    /** A segment's lineage is read and written whole, so its size is limited too. */
    private static final int FULL_LINEAGE_RUNS = 1 << 17;

    private final long id;
    private final String key;
    private final Table table;
    private final BatchEncoder encoder;
    private final ObjectWriter object;
    private final IpcFileWriter file;
    private final Map<Integer, Dictionary> dictionaries = new TreeMap<>();
    private final List<ColumnRange> ranges = new ArrayList<>();
    private final List<RowRun> runs = new ArrayList<>();
    private final List<LineageRun> lineage = new ArrayList<>();
    private long rows;

    SegmentFile(long id, String key, ObjectWriter object, Table table, BitSet coded) throws IOException {
        this.id = id;
        this.key = key;
        this.table = table;
        this.encoder = new BatchEncoder(table);
        this.object = object;
        try {
            this.file = new IpcFileWriter(object, new ArrowSchema(table.columns(), coded), table.compression());
        } catch (IOException e) {
            object.close();
            throw e;
        }
        coded.stream().forEach(column -> dictionaries.put(column, new Dictionary()));
        table.columns().forEach(column -> ranges.add(ColumnRange.empty(column.id())));
    }

    boolean isFull() {
        return file.bytesWritten() >= FULL_BYTES
                || lineage.size() >= FULL_LINEAGE_RUNS
                || dictionaries.values().stream()
                                .mapToLong(Dictionary::byteSize)
                                .sum()
                        >= FULL_DICTIONARY_BYTES;
    }

    /** The columns whose dictionaries cannot take the batch. It may be appended only if there are none. */
    BitSet columnsOutgrownBy(EncodedBatch batch) {
        BitSet outgrown = new BitSet();
        dictionaries.forEach((column, dictionary) -> outgrown.set(
                column,
                !(batch.columns.get(column) instanceof Coded coded
                        && dictionary.size() + coded.column().strings().size() <= Dictionary.CAPACITY)));
        return outgrown;
    }

    void append(EncodedBatch batch, List<RowRun> batchRuns, List<LineageRun> batchLineage) throws IOException {
        List<Compressed> columns = new ArrayList<>();
        for (int i = 0; i < ranges.size(); i++) {
            Compressed column = compress(i, batch.columns.get(i));
            columns.add(column);
            ranges.set(i, ranges.get(i).union(column.range()));
        }
        file.writeBatch(batch.rows(), columns);
        batchRuns.stream().filter(run -> run.rows() > 0).forEach(this::addRun);
        batchLineage.forEach(this::addLineage);
        rows += batch.rows();
    }

    /** Completes the file and syncs it. */
    WrittenSegment finish() throws IOException {
        for (Map.Entry<Integer, Dictionary> entry : dictionaries.entrySet()) {
            Dictionary dictionary = entry.getValue();
            file.writeDictionary(
                    table.columns().get(entry.getKey()).id(), dictionary.size(), encoder.compress(dictionary));
        }
        file.writeFooter();
        object.finish();
        Segment segment = new Segment(id, key, rows, file.bytesWritten(), file.checksum(), List.copyOf(ranges));
        return new WrittenSegment(segment, id, List.copyOf(runs), List.copyOf(lineage));
    }

    @Override
    public void close() throws IOException {
        object.close();
    }

    private Compressed compress(int index, EncodedColumn column) {
        if (!(column instanceof Coded coded)) {
            return (Compressed) column;
        }
        TableColumn definition = table.columns().get(index);
        Dictionary dictionary = dictionaries.get(index);
        return dictionary == null
                ? encoder.compress(definition, coded.column())
                : encoder.compress(definition, coded.column(), dictionary);
    }

    private void addLineage(LineageRun run) {
        LineageRun last = lineage.isEmpty() ? null : lineage.get(lineage.size() - 1);
        if (last != null && last.endRowId() == run.firstRowId() && last.version() == run.version()) {
            lineage.set(
                    lineage.size() - 1,
                    new LineageRun(last.firstRow(), last.rows() + run.rows(), last.firstRowId(), last.version()));
        } else {
            lineage.add(new LineageRun(
                    Math.toIntExact(rows + run.firstRow()), run.rows(), run.firstRowId(), run.version()));
        }
    }

    private void addRun(RowRun run) {
        int last = runs.size() - 1;
        if (last >= 0 && runs.get(last).loadId() == run.loadId()) {
            runs.set(
                    last,
                    new RowRun(
                            run.loadId(),
                            runs.get(last).firstRow(),
                            runs.get(last).rows() + run.rows()));
        } else {
            runs.add(new RowRun(run.loadId(), rows + run.firstRow(), run.rows()));
        }
    }
}
