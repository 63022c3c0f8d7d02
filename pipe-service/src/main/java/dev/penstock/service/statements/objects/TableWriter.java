package dev.penstock.service.statements.objects;

import dev.penstock.query.rows.ResultBatches;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.commit.DefinitionEditor;
import dev.penstock.store.commit.Participant;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.segments.BatchEncoder;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.versions.TableVersion;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a query's rows to a new table under one lease, a batch at a time. Closing it deletes what was not committed. */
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

    /** Writes rows that have the types of the given columns, and fills the table's other columns. */
    void write(ResultBatches rows, List<TableColumn> given) {
        segments = write(store, lease, table, new BatchFiller(store, zone, table, rows, given));
    }

    static List<WrittenSegment> write(TableStore store, Lease lease, Table table, BatchFiller filler) {
        BatchEncoder encoder = new BatchEncoder(table);
        ColumnBatch batch = ColumnBatch.empty(table.types());
        try (SegmentWriter writer = store.warehouse().writer(lease, table)) {
            for (long count = 0; filler.refill(batch, count); count += batch.rows()) {
                writer.append(encoder.encode(batch));
            }
            return writer.finish();
        } catch (IOException e) {
            throw new StoreException("Nothing was inserted. " + e.getMessage(), e);
        }
    }

    /**
     * Saves an edit that defines the table, together with the rows.
     *
     * @param replaced the version, from before the query began, of the table that had this one's name
     */
    <T> T commitWith(@Nullable TableVersion replaced, String queryId, Participant streams, Function<Draft, T> edit) {
        settled = true;
        return store.editor()
                .change(edit, new DefinitionEditor.InitialRows(lease, table, segments, replaced, queryId, streams));
    }

    @Override
    public void close() {
        if (!settled) {

            store.committer().abandon(lease);
        }
    }
}
