package dev.penstock.service.statements.objects;

import dev.penstock.query.rows.ResultBatches;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.commit.Commit;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.segments.BatchEncoder;
import dev.penstock.store.segments.NewGeneration;
import dev.penstock.store.segments.Segment;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.tables.Snapshot;
import dev.penstock.store.tables.TableStore;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;

/** Writes a query's rows to a table under one lease, a batch at a time. Closing it deletes what was not committed. */
final class TableWriter implements AutoCloseable {
    private final ZoneId zone;
    private final TableStore store;
    private final Table table;
    private final Lease lease;
    private List<WrittenSegment> segments = List.of();
    private boolean settled;

    TableWriter(TableStore store, ZoneId zone, Table table) {
        this.zone = zone;
        this.store = store;
        this.table = table;
        this.lease = store.leases().open(table);
    }

    /** Writes rows that have the types of the given columns, fills the table's other columns, and says how many. */
    long write(ResultBatches rows, List<TableColumn> given) {
        BatchFiller filler = new BatchFiller(store, zone, table, rows, given);
        BatchEncoder encoder = new BatchEncoder(table);
        ColumnBatch batch = ColumnBatch.empty(table.types());
        long count = 0;
        try (SegmentWriter writer = store.warehouse().writer(lease, table)) {
            while (filler.refill(batch, count)) {
                writer.append(encoder.encode(batch), lease.loadId(0));
                count += batch.rows();
            }
            segments = writer.finish();
            return count;
        } catch (IOException e) {
            throw new StoreException("Nothing was inserted. " + e.getMessage(), e);
        }
    }

    /** Adds the rows to those that the table has. */
    CommitResult commit() {
        settled = true;
        return store.committer().commit(new Commit(lease, table, segments, List.of(), null));
    }

    /**
     * Saves an edit that defines the table, together with the rows.
     *
     * @param before taken before the query began, with the table's name
     */
    <T> T commitWith(Snapshot before, Function<Draft, T> edit) {
        Table replaced = before.definitions().find(Table.class, table.name()).orElse(null);
        List<Segment> seen = replaced == null ? List.of() : before.segments(replaced);
        NewGeneration generation = new NewGeneration(lease, table, segments);
        return store.definitions().change(edit, handle -> generation.commit(handle, store.leases(), replaced, seen));
    }

    @Override
    public void close() {
        if (!settled) {
            // This spares a lease that has committed, even if the catalog's reply was lost.
            store.committer().abandon(lease);
        }
    }
}
