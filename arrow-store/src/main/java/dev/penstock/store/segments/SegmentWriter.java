package dev.penstock.store.segments;

import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.segments.EncodedBatch.Coded;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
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

    /** Appends a batch whose rows all come from one load. */
    public void append(EncodedBatch batch, long loadId) throws IOException {
        append(batch, List.of(new RowRun(loadId, 0, batch.rows())));
    }

    /** Appends a batch. The runs cover it, in order, counting from its first row. */
    public void append(EncodedBatch batch, List<RowRun> runs) throws IOException {
        requireCover(batch, runs);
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
        current.append(batch, runs);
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

    /** A rewrite copies run by run, so it would lose a row that is in none and double one that is in two. */
    private static void requireCover(EncodedBatch batch, List<RowRun> runs) {
        long end = 0;
        boolean joined = true;
        for (RowRun run : runs) {
            joined &= run.firstRow() == end;
            end = run.endRow();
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
