package dev.penstock.store.maintenance;

import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.segments.BatchEncoder;
import dev.penstock.store.segments.LineageRun;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.segments.Warehouse;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.VisibleRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Copies the visible rows of segments into new ones, in full batches. Each row keeps its id and its version. */
public final class RowCopier implements AutoCloseable {
    /** A batch is checked for being full after at most this many rows. */
    private static final int MAX_ROWS_PER_APPEND = 1024;

    private final Warehouse warehouse;
    private final Table table;
    private final SegmentWriter writer;
    private final BatchEncoder encoder;
    private final ColumnBatch batch;
    private final List<LineageRun> batchLineage = new ArrayList<>();

    public RowCopier(Warehouse warehouse, Lease lease, Table table) {
        this.warehouse = warehouse;
        this.table = table;
        this.writer = warehouse.writer(lease, table);
        this.encoder = new BatchEncoder(table);
        this.batch = ColumnBatch.empty(table.types());
    }

    public void copy(TableSegment input, List<LineageRun> lineage) throws IOException {
        VisibleRows reader = new VisibleRows(warehouse, input, table.columns());
        Iterator<LineageRun> runs = lineage.iterator();
        LineageRun run = runs.next();
        for (ColumnBatch source = reader.next(); source != null; source = reader.next()) {
            Cancellation.check();
            int[] positions = reader.positions();
            for (int first = 0; first < positions.length; ) {
                while (run.endRow() <= positions[first]) {
                    run = runs.next();
                }
                int limit = Math.min(
                        positions.length, first + Math.min(MAX_ROWS_PER_APPEND, run.endRow() - positions[first]));
                int end = first + 1;
                while (end < limit && positions[end] == positions[end - 1] + 1) {
                    end++;
                }
                batchLineage.add(
                        new LineageRun(batch.rows(), end - first, run.rowIdAt(positions[first]), run.version()));
                batch.appendRows(source, first, end);
                if (batch.isFull()) {
                    writeBatch();
                }
                first = end;
            }
        }
    }

    public List<WrittenSegment> finish() throws IOException {
        writeBatch();
        return writer.finish();
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }

    private void writeBatch() throws IOException {
        writer.appendExisting(encoder.encode(batch), batchLineage);
        batch.truncate(0);
        batchLineage.clear();
    }
}
