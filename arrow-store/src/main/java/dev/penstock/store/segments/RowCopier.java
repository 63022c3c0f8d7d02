package dev.penstock.store.segments;

import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;

/** Copies rows of segments into new ones, in full batches, and keeps track of the load that each came from. */
final class RowCopier implements AutoCloseable {
    private static final int ROWS_BETWEEN_LOOKS = 1024;

    private final Warehouse warehouse;
    private final Table table;
    private final SegmentWriter writer;
    private final BatchEncoder encoder;
    private final ColumnBatch batch;
    private final List<RowRun> batchRuns = new ArrayList<>();

    RowCopier(Warehouse warehouse, Lease lease, Table table) {
        this.warehouse = warehouse;
        this.table = table;
        this.writer = warehouse.writer(lease, table);
        this.encoder = new BatchEncoder(table);
        this.batch = ColumnBatch.empty(table.types());
    }

    void copy(PlacedSegment input, BitSet leftOut) throws IOException {
        SegmentReader reader = warehouse.read(input.segment(), table.columns());
        Iterator<RowRun> runs = input.runs().iterator();
        RowRun run = runs.next();
        int start = 0;
        for (ColumnBatch source = reader.next(); source != null; source = reader.next()) {
            BitSet gaps = leftOut.get(start, start + source.rows());
            int gap = -1;
            for (int first = gaps.nextClearBit(0); first < source.rows(); ) {
                while (run.endRow() <= start + first) {
                    run = runs.next();
                }
                if (gap < first) {
                    gap = gaps.length() > first ? gaps.nextSetBit(first) : source.rows();
                }
                int end = (int) Math.min(Math.min(gap, first + ROWS_BETWEEN_LOOKS), run.endRow() - start);
                append(source, first, end, run.loadId());
                first = gaps.nextClearBit(end);
            }
            start += source.rows();
        }
    }

    List<WrittenSegment> finish() throws IOException {
        writeBatch();
        return writer.finish();
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }

    private void append(ColumnBatch source, int first, int end, long loadId) throws IOException {
        batchRuns.add(new RowRun(loadId, batch.rows(), end - first));
        batch.appendRows(source, first, end);
        if (batch.isFull()) {
            writeBatch();
        }
    }

    private void writeBatch() throws IOException {
        writer.append(encoder.encode(batch), batchRuns);
        batch.truncate(0);
        batchRuns.clear();
    }
}
