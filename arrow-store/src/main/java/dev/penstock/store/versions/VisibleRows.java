package dev.penstock.store.versions;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.segments.SegmentReader;
import dev.penstock.store.segments.Warehouse;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a segment that are not hidden, a batch at a time. For one thread at a time. */
public final class VisibleRows {
    private static final int ROWS_PER_BATCH_WITHOUT_COLUMNS = 1 << 14;

    private final TableSegment segment;

    /** Null if no column is wanted, in which case the file is not opened. */
    private final @Nullable SegmentReader reader;

    private int firstRow;
    private int endRow;
    private BitSet hiddenInBatch = new BitSet();

    public VisibleRows(Warehouse warehouse, TableSegment segment, List<TableColumn> columns) throws IOException {
        this.segment = segment;
        this.reader = columns.isEmpty() ? null : warehouse.read(segment.file(), columns);
    }

    /** The next batch, which has at least one row and which the caller may keep, or null after the last. */
    public @Nullable ColumnBatch next() throws IOException {
        long nextVisible = segment.hidden().nextAbsentValue(endRow);
        if (nextVisible >= segment.file().rows()) {
            return null;
        }
        ColumnBatch batch =
                reader == null ? batchWithoutColumns((int) nextVisible) : readBatchWith(reader, nextVisible);
        endRow = firstRow + batch.rows();
        hiddenInBatch = new BitSet();
        segment.hidden().forEachInRange(firstRow, batch.rows(), position -> hiddenInBatch.set(position - firstRow));
        batch.remove(0, hiddenInBatch);
        return batch;
    }

    /** The position in the segment of each row of the last batch. */
    public int[] positions() {
        int[] positions = new int[endRow - firstRow - hiddenInBatch.cardinality()];
        for (int i = 0, row = 0; i < positions.length; row++) {
            int nextHidden = hiddenInBatch.nextSetBit(row);
            for (int end = nextHidden < 0 ? endRow - firstRow : nextHidden; row < end; row++) {
                positions[i++] = firstRow + row;
            }
        }
        return positions;
    }

    private ColumnBatch batchWithoutColumns(int position) {
        firstRow = position;
        return new ColumnBatch(
                List.of(), (int) Math.min(segment.file().rows() - position, ROWS_PER_BATCH_WITHOUT_COLUMNS));
    }

    /** Passes over the batches before the one that has the position, without fetching their columns. */
    private ColumnBatch readBatchWith(SegmentReader file, long position) throws IOException {
        firstRow = endRow;
        while (position > firstRow) {
            int rows = file.nextBatchRows();
            if (rows == 0 || position < firstRow + rows) {
                break;
            }
            file.skipBatch();
            firstRow += rows;
        }
        return requireNonNull(file.next(), "the segment has fewer rows than the catalog says");
    }
}
