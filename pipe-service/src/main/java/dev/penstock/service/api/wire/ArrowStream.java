package dev.penstock.service.api.wire;

import dev.penstock.query.rows.RowBatches;
import dev.penstock.query.rows.Rows;
import dev.penstock.service.statements.executions.Encoding;
import dev.penstock.service.statements.executions.Spool;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.segments.StreamWriter;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** A whole result as one Arrow IPC stream, with the types that segments have. */
public record ArrowStream() implements Encoding {
    public static final String MEDIA_TYPE = "application/vnd.apache.arrow.stream";

    @Override
    public void write(Rows rows, Spool.Writer spool) throws IOException {
        List<Integer> all = IntStream.range(0, rows.columns().size()).boxed().toList();
        StreamWriter stream = new StreamWriter(
                spool,
                all.stream()
                        .map(index -> new TableColumn(
                                index,
                                rows.columns().get(index).name(),
                                rows.columns().get(index).type(),
                                true))
                        .toList());
        long count = 0;
        for (ColumnBatch batch = RowBatches.next(rows, all); batch != null; batch = RowBatches.next(rows, all)) {
            stream.append(batch);
            count += batch.rows();
        }
        stream.finish();
        spool.endChunk(count);
    }
}
