package dev.penstock.store.history;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Records the lease, and so the loads, of each manual COPY, for VALIDATE to find them by query id. */
public record CopyJobs(Catalog catalog, Leases leases) {
    /** Notes a COPY as part of its commit. */
    public static void add(Handle handle, String queryId, QualifiedName table, Lease lease) {
        add(handle, queryId, null, table, lease);
    }

    /**
     * Notes a COPY that loaded nothing, and gives the file that stopped it, if one did, a line in the history.
     *
     * @param previousQueryId the last statement that succeeded in its session. A session knows only those, so this is
     *     how it finds the job
     */
    public void addAborted(String queryId, @Nullable String previousQueryId, Table table, @Nullable Load failure) {
        catalog.write(handle -> {
            // The COPY's own lease is revoked, so that its segments are deleted. This one only gives the line an id.
            Lease lease = leases.create(handle, table);
            leases.markCommitted(handle, lease);
            if (failure != null) {
                LoadHistory.append(handle, table.name(), null, List.of(failure.withId(lease.loadId(0))));
            }
            add(handle, queryId, previousQueryId, table.name(), lease);
            return lease;
        });
    }

    /** The loads of one COPY into a table. */
    public Optional<HistoryFilter> find(QualifiedName table, String queryId) {
        return latestWith("query_id", table, List.of(queryId)).map(HistoryFilter.ALL.of(table, null)::ofLease);
    }

    /** The loads of the last COPY into a table of the session that ran these statements; failing that, of anyone's. */
    public Optional<HistoryFilter> last(QualifiedName table, List<String> sessionQueryIds) {
        return Stream.of("query_id", "previous_query_id")
                .flatMap(column -> latestWith(column, table, sessionQueryIds).stream())
                .max(Long::compare)
                .or(() -> catalog.read(handle -> handle.select(
                                "SELECT lease_id FROM copy_jobs WHERE table_name = ? ORDER BY lease_id DESC LIMIT 1",
                                table.toString())
                        .mapTo(long.class)
                        .findOne()))
                .map(HistoryFilter.ALL.of(table, null)::ofLease);
    }

    private Optional<Long> latestWith(String column, QualifiedName table, List<String> queryIds) {
        // The concatenation keeps SQLite from going through all of the table's jobs.
        String query = "SELECT lease_id FROM copy_jobs WHERE table_name || '' = ? AND " + column + " IN (<keys>)";
        return catalog.read(handle -> {
            List<Long> found = new ArrayList<>();
            new Lookup(handle, query, table.toString()).select(queryIds, row -> found.add(row.getLong(1)));
            return found.stream().max(Long::compare);
        });
    }

    private static void add(
            Handle handle, String queryId, @Nullable String previousQueryId, QualifiedName table, Lease lease) {
        SqlBatch job = new SqlBatch(
                handle,
                "INSERT INTO copy_jobs (query_id, previous_query_id, table_name, lease_id) VALUES (?, ?, ?, ?)");
        job.add(queryId, previousQueryId, table.toString(), lease.id());
        job.execute();
    }
}
