package dev.penstock.query.scan;

import static java.util.Objects.requireNonNull;

import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.versions.TableSegment;
import java.io.IOException;
import org.duckdb.DuckDBDataChunkWriter;
import org.jspecify.annotations.Nullable;

/** One thread's position in a scan: its current segment and batch. */
public final class SegmentCursor {
    private final TableStore store;
    private final BatchCursor cursor = new BatchCursor();
    private @Nullable TableSegment segment;
    private @Nullable SegmentBatches batches;

    SegmentCursor(TableStore store) {
        this.store = store;
    }

    /** Writes the next chunk, and returns its number of rows, which is zero at the end. */
    int fill(ScanFunction.Pass pass, DuckDBDataChunkWriter output) {
        while (cursor.isExhausted()) {
            ColumnBatch next = readBatch(pass);
            if (next == null) {
                return 0;
            }
            cursor.moveTo(next);
            for (KeyFilter filter : pass.scan().filters()) {
                int column = pass.projection()
                        .columns()
                        .indexOf(pass.scan().table().columns().indexOf(filter.column()));
                if (column >= 0) {
                    cursor.narrow(column, filter);
                }
            }
        }
        return cursor.fill(pass.projection(), output);
    }

    /** The next batch of the scan, or null after the last. */
    @Nullable
    ColumnBatch readBatch(ScanFunction.Pass pass) {
        try {
            return nextBatch(pass);
        } catch (IOException | StoreException failure) {
            throw explain(failure, pass.scan().table());
        }
    }

    private @Nullable ColumnBatch nextBatch(ScanFunction.Pass pass) throws IOException {
        ColumnBatch next = batches == null ? null : batches.next();
        while (next == null) {
            int index = pass.nextSegment().getAndIncrement();
            if (index >= pass.scan().segments().size()) {
                return null;
            }
            segment = pass.scan().segments().get(index);
            batches = new SegmentBatches(store, segment, pass);
            next = batches.next();
        }
        return next;
    }

    private StoreException explain(Exception failure, Table table) {
        if (!store.versions().isNeeded(requireNonNull(segment))) {
            return new StoreException(
                    "A VACUUM removed segments of " + table.name() + " that this statement was reading. Run it again.",
                    failure);
        }
        return failure instanceof StoreException explained
                ? explained
                : new StoreException(
                        "A segment of " + table.name() + " could not be read: " + failure.getMessage(), failure);
    }
}
