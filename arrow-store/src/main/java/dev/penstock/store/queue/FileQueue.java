package dev.penstock.store.queue;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.FileVersion;
import dev.penstock.store.history.HistoryLine;
import dev.penstock.store.history.Load;
import dev.penstock.store.history.LoadStatus;
import dev.penstock.store.history.RowCounts;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** The files that pipes still owe a look, on disk. A file is in a pipe's queue at most once. */
public final class FileQueue {
    /** What a file of unknown size counts for when a batch is filled. */
    private static final long ASSUMED_BYTES = 1 << 20;

    private static final String COLUMNS = "id, location, size, arrived_at, announcements, attempts";

    private final Catalog catalog;
    private final Leases leases;

    public FileQueue(Catalog catalog, Leases leases) {
        this.catalog = catalog;
        this.leases = leases;
    }

    /** Queues files, and says how many were not queued already. They are on disk when this returns. */
    public int announce(List<Announcement> announcements) {
        return announcements.isEmpty() ? 0 : catalog.write(handle -> announce(handle, announcements));
    }

    /** Takes a pipe's oldest due files, up to a count and a size; a larger file comes alone. */
    public Optional<Claim> claim(QualifiedName pipe, Table table, int maxFiles, long maxBytes) {
        Optional<Claim> claim = catalog.write(handle -> claim(handle, pipe, table, maxFiles, maxBytes));
        claim.ifPresent(made -> leases.hold(made.lease()));
        return claim;
    }

    /**
     * Ends a claim as part of its commit. Its files leave the queue, except those that were announced again meanwhile
     * and those to be retried.
     */
    public void settle(Handle handle, Claim claim, Map<String, Duration> retries) {
        String pipe = claim.pipe().toString();
        lock(handle, pipe);
        PreparedBatch done = handle.prepareBatch("DELETE FROM queue WHERE id = ? AND announcements = ?");
        PreparedBatch later =
                handle.prepareBatch("UPDATE queue SET lease_id = NULL, due_at = CASE WHEN announcements = ? THEN "
                        + catalog.dialect().now() + " + ? ELSE 0 END WHERE id = ?");
        for (QueuedFile file : claim.files()) {
            Duration delay = retries.get(file.location());
            if (delay == null) {
                done.add(file.id(), file.announcements());
            } else {
                later.add(file.announcements(), delay.toMillis(), file.id());
            }
        }
        int dequeued = Arrays.stream(done.execute()).sum();
        later.execute();
        if (dequeued + retries.size() < claim.files().size()) {
            handle.execute(
                    "UPDATE queue SET lease_id = NULL, attempts = 0 WHERE lease_id = ?",
                    claim.lease().id());
        }
        count(handle, pipe, -dequeued);
    }

    /** Gives back the files of a lease that will not commit. */
    public void release(Handle handle, Lease lease) {
        handle.execute("UPDATE queue SET lease_id = NULL WHERE lease_id = ?", lease.id());
    }

    /** Each pipe's backlog, by its name, at the cost of one lookup per pipe. */
    public Map<String, Backlog> backlogs() {
        return catalog.read(handle -> handle.createQuery("""
                        SELECT pipe, files,
                               (SELECT arrived_at FROM queue WHERE queue.pipe = queue_sizes.pipe ORDER BY id LIMIT 1)
                        FROM queue_sizes WHERE files > 0""")
                .map((row, context) ->
                        Map.entry(row.getString(1), new Backlog(row.getLong(2), Instant.ofEpochMilli(row.getLong(3)))))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    /** The newest files in a pipe's queue, as the history shows them. */
    public List<HistoryLine> newest(Handle handle, QualifiedName pipe, QualifiedName table, long limit) {
        return handle.select(
                        "SELECT " + COLUMNS + ", lease_id FROM queue WHERE pipe = ? ORDER BY id DESC LIMIT ?",
                        pipe.toString(),
                        limit)
                .map((row, context) -> {
                    QueuedFile file = queuedFile(row);
                    LoadStatus status = row.getObject("lease_id") == null ? LoadStatus.QUEUED : LoadStatus.LOADING;
                    FileVersion version = new FileVersion(Math.max(file.size(), 0), 0, "");
                    Load load = new Load(0, file.location(), status, version, RowCounts.NONE, null, "", file.arrived());
                    return new HistoryLine(table.toString(), pipe.toString(), load, null);
                })
                .list();
    }

    private int announce(Handle handle, List<Announcement> announcements) {
        Map<QualifiedName, List<Announcement>> byPipe =
                announcements.stream().collect(Collectors.groupingBy(Announcement::pipe));
        int added = 0;
        for (Map.Entry<QualifiedName, List<Announcement>> entry : byPipe.entrySet()) {
            added += announce(handle, entry.getKey().toString(), entry.getValue());
        }
        return added;
    }

    private int announce(Handle handle, String pipe, List<Announcement> files) {
        lock(handle, pipe);
        PreparedBatch inserts = handle.prepareBatch(
                "INSERT INTO queue (pipe, location, size, arrived_at) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING");
        files.forEach(file ->
                inserts.add(pipe, file.location(), file.size(), file.arrived().toEpochMilli()));
        int[] inserted = inserts.execute();
        PreparedBatch repeats = handle.prepareBatch(
                "UPDATE queue SET announcements = announcements + 1, size = ?, due_at = 0 WHERE pipe = ? AND location = ?");
        for (int i = 0; i < inserted.length; i++) {
            if (inserted[i] == 0) {
                repeats.add(files.get(i).size(), pipe, files.get(i).location());
            }
        }
        repeats.execute();
        int added = Arrays.stream(inserted).sum();
        count(handle, pipe, added);
        return added;
    }

    private Optional<Claim> claim(Handle handle, QualifiedName pipe, Table table, int maxFiles, long maxBytes) {
        List<QueuedFile> files = new ArrayList<>();
        long bytes = 0;
        boolean full = false;
        try (var due = handle.select(
                        "SELECT " + COLUMNS + " FROM queue WHERE pipe = ? AND lease_id IS NULL AND due_at <= "
                                + catalog.dialect().now() + " ORDER BY id LIMIT ?"
                                + catalog.dialect().claimLock(),
                        pipe.toString(),
                        maxFiles)
                .map((row, context) -> queuedFile(row))
                .iterator()) {
            while (!full && due.hasNext()) {
                QueuedFile file = due.next();
                bytes += file.size() < 0 ? ASSUMED_BYTES : file.size();
                if (bytes <= maxBytes || files.isEmpty()) {
                    files.add(file);
                }
                full = bytes >= maxBytes || files.size() == maxFiles;
            }
        }
        if (files.isEmpty()) {
            return Optional.empty();
        }
        Lease lease = leases.create(handle, table);
        PreparedBatch claims =
                handle.prepareBatch("UPDATE queue SET lease_id = ?, attempts = attempts + 1 WHERE id = ?");
        files.forEach(file -> claims.add(lease.id(), file.id()));
        claims.execute();
        return Optional.of(new Claim(pipe, lease, files, full));
    }

    /** Keeps other nodes off the pipe's queue, so that no file is dequeued while it is being announced again. */
    private static void lock(Handle handle, String pipe) {
        count(handle, pipe, 0);
    }

    private static void count(Handle handle, String pipe, int change) {
        handle.execute("""
                INSERT INTO queue_sizes (pipe, files) VALUES (?, ?)
                ON CONFLICT (pipe) DO UPDATE SET files = queue_sizes.files + excluded.files""", pipe, change);
    }

    private static QueuedFile queuedFile(ResultSet row) throws SQLException {
        return new QueuedFile(
                row.getLong(1),
                row.getString(2),
                row.getLong(3),
                Instant.ofEpochMilli(row.getLong(4)),
                row.getLong(5),
                row.getInt(6));
    }
}
