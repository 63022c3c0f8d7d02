package dev.penstock.store.segments;

import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.segments.EncodedBatch.Coded;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes batches, in order, into as many size-capped segments as they need. For one thread at a time. Closing it
 * without {@link #finish} deletes what it wrote.
 */
public final class SegmentWriter implements AutoCloseable {
    private final Warehouse warehouse;
    private final Lease lease;
    private final Table table;
    private final List<WrittenSegment> written = new ArrayList<>();
    private final BitSet tooVaried = new BitSet();
    private @Nullable SegmentFile current;

    SegmentWriter(Warehouse warehouse, Lease lease, Table table) {
        this.warehouse = warehouse;
        this.lease = lease;
        this.table = table;
    }

    /** Appends new rows that come from no file. */
    public void append(EncodedBatch batch) throws IOException {
        write(batch, List.of(), List.of());
    }

    /** Appends new rows that all come from one load. */
    public void append(EncodedBatch batch, long loadId) throws IOException {
        append(batch, List.of(new RowRun(loadId, 0, batch.rows())));
    }

    /** Appends new rows of several loads. The runs cover the batch, in order. */
    public void append(EncodedBatch batch, List<RowRun> runs) throws IOException {
        requireCover(batch, runs, RowRun::firstRow, RowRun::endRow);
        write(batch, runs, List.of());
    }

    /** Appends rows that keep their ids, as in an update or a compaction. A writer takes only these, or only new rows. */
    public void appendExisting(EncodedBatch batch, List<LineageRun> lineage) throws IOException {
        requireCover(batch, lineage, LineageRun::firstRow, LineageRun::endRow);
        write(batch, List.of(), lineage);
    }

    private void write(EncodedBatch batch, List<RowRun> runs, List<LineageRun> lineage) throws IOException {
        if (batch.rows() == 0) {
            return;
        }
        if (current != null) {
            BitSet outgrown = current.columnsOutgrownBy(batch);
            tooVaried.or(outgrown);
            if (current.isFull() || !outgrown.isEmpty()) {
                finishCurrent();
            }
        }
        if (current == null) {
            long id = lease.newSegmentId();
            String key = Warehouse.keyOf(lease, id);
            current = new SegmentFile(id, key, warehouse.create(key), table, worthCoding(batch));
        }
        current.append(batch, runs, lineage);
    }

    /** Returns once every segment is durable. None is visible before it is committed. */
    public List<WrittenSegment> finish() throws IOException {
        finishCurrent();
        List<WrittenSegment> finished = List.copyOf(written);
        written.clear();
        return finished;
    }

    @Override
    public void close() throws IOException {
        if (current != null) {
            current.close();
        }
        for (WrittenSegment unwanted : written) {
            warehouse.delete(unwanted.segment().key());
        }
    }

    /** A row that is in no run, or in two, would be lost or doubled when its file is replaced. */
    private static <R> void requireCover(
            EncodedBatch batch, List<R> runs, ToLongFunction<R> firstRow, ToLongFunction<R> endRow) {
        long end = 0;
        boolean joined = true;
        for (R run : runs) {
            joined &= firstRow.applyAsLong(run) == end;
            end = endRow.applyAsLong(run);
        }
        if (!joined || end != batch.rows()) {
            throw new IllegalArgumentException(runs + " do not cover a batch of " + batch.rows() + " rows.");
        }
    }

    private void finishCurrent() throws IOException {
        if (current != null) {
            try (SegmentFile file = current) {
                current = null;
                written.add(file.finish());
            }
        }
    }

    private BitSet worthCoding(EncodedBatch first) {
        BitSet coded = new BitSet();
        for (int i = 0; i < first.columns.size(); i++) {
            if (first.columns.get(i) instanceof Coded text && !tooVaried.get(i)) {
                int entries = text.column().strings().size();
                coded.set(i, entries > 0 && entries <= first.rows() / 2);
            }
        }
        return coded;
    }
}
