package dev.penstock.service.statements.objects;

import dev.penstock.query.rows.ResultBatches;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.columns.ColumnBatch;
import dev.penstock.store.commit.CommitResult;
import dev.penstock.store.commit.DefinitionEditor;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.definitions.TableColumn;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.segments.BatchEncoder;
import dev.penstock.store.segments.SegmentWriter;
import dev.penstock.store.segments.WrittenSegment;
import dev.penstock.store.tables.TableStore;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.TableVersion;
import java.io.IOException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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
                writer.append(encoder.encode(batch));
                count += batch.rows();
            }
            segments = writer.finish();
            return count;
        } catch (IOException e) {
            throw new StoreException("Nothing was inserted. " + e.getMessage(), e);
        }
    }

    /** Adds the rows to those that the table has. */
    CommitResult commit(String queryId) {
        settled = true;
        return store.committer().commit(lease, TableChange.insert(table, segments), queryId);
    }

    /**
     * Saves an edit that defines the table, together with the rows.
     *
     * @param replaced the version, from before the query began, of the table that had this one's name
     */
    <T> T commitWith(@Nullable TableVersion replaced, String queryId, Function<Draft, T> edit) {
        settled = true;
        return store.editor().change(edit, new DefinitionEditor.InitialRows(lease, table, segments, replaced, queryId));
    }

    @Override
    public void close() {
        if (!settled) {

            store.committer().abandon(lease);
        }
    }
}
