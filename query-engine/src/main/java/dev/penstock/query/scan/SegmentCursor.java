package dev.penstock.query.scan;

import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.SegmentReader;
import dev.penstock.store.segments.Warehouse;
import java.io.IOException;
import java.util.List;
import org.duckdb.DuckDBDataChunkWriter;
import org.jspecify.annotations.Nullable;

/** One thread's place in a scan. */
public final class SegmentCursor {
    private final Warehouse warehouse;
    private @Nullable SegmentReader reader;
    private final BatchCursor cursor = new BatchCursor();

    SegmentCursor(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    /** Writes the next rows and says how many, which is none at the end. */
    int fill(ScanFunction.Pass pass, DuckDBDataChunkWriter output) throws IOException {
        while (cursor.isSpent()) {
            ColumnBatch next = nextBatch(pass);
            if (next == null) {
                return 0;
            }
            cursor.moveTo(next);
        }
        return cursor.fill(pass.projection(), output);
    }

    private @Nullable ColumnBatch nextBatch(ScanFunction.Pass pass) throws IOException {
        ColumnBatch next = reader == null ? null : reader.next();
        while (next == null) {
            int index = pass.nextSegment().getAndIncrement();
            if (index >= pass.scan().segments().size()) {
                return null;
            }
            Segment segment = pass.scan().segments().get(index);
            if (pass.columns().isEmpty()) {
                return new ColumnBatch(List.of(), Math.toIntExact(segment.rows()));
            }
            reader = warehouse.read(segment, pass.columns());
            next = reader.next();
        }
        return next;
    }
}
