package dev.penstock.store.segments;

import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A copy-on-write change to a table: segments to retire, and those that take their place. */
public record Rewrite(List<Segment> retired, List<WrittenSegment> added) {
    public static final Rewrite NONE = new Rewrite(List.of(), List.of());

    /** Copies segments without the rows of some loads. One that holds nothing else is not even read. */
    public static Rewrite without(
            Set<Long> loadIds, List<WrittenSegment> inputs, Warehouse warehouse, Lease lease, Table table)
            throws IOException {
        List<WrittenSegment> added = new ArrayList<>();
        for (WrittenSegment input : inputs) {
            List<RowRun> kept = input.runs().stream()
                    .filter(run -> !loadIds.contains(run.loadId()))
                    .toList();
            if (kept.isEmpty()) {
                continue;
            }
            try (SegmentWriter writer = warehouse.writer(lease, table)) {
                copy(warehouse.read(input.segment(), table.columns()), kept, writer, table);
                writer.finish()
                        .forEach(copy -> added.add(new WrittenSegment(copy.segment(), input.arrival(), copy.runs())));
            }
        }
        return new Rewrite(inputs.stream().map(WrittenSegment::segment).toList(), added);
    }

    private static void copy(SegmentReader reader, List<RowRun> runs, SegmentWriter writer, Table table)
            throws IOException {
        BatchEncoder encoder = new BatchEncoder(table);
        ColumnBatch kept = ColumnBatch.empty(table.types());
        long batchStart = 0;
        for (ColumnBatch batch = reader.next(); batch != null; batch = reader.next()) {
            List<RowRun> keptRuns = new ArrayList<>();
            for (RowRun run : runs) {
                long first = Math.max(run.firstRow() - batchStart, 0);
                long end = Math.min(run.endRow() - batchStart, batch.rows());
                if (first < end) {
                    keptRuns.add(new RowRun(run.loadId(), kept.rows(), end - first));
                    kept.appendRows(batch, (int) first, (int) end);
                }
            }
            writer.append(encoder.encode(kept), keptRuns);
            kept.truncate(0);
            batchStart += batch.rows();
        }
    }
}
