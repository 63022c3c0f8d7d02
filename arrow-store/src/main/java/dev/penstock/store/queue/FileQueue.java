package dev.penstock.store.queue;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.history.OverlongLocations;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** The durable queue of files that each pipe has yet to load. A file is in a pipe's queue at most once. */
public final class FileQueue {
    /** What a file of unknown size counts for when a batch is filled. */
    private static final long ASSUMED_BYTES = 1 << 20;

    private static final int MAX_ETAG_CHARACTERS = 2000;
    private static final Duration FIRST_DELAY_AFTER_CRASHES = Duration.ofSeconds(2);
    private static final int MAX_DOUBLINGS = 13;

    /** Nodes that lock queues in one order cannot deadlock over them. */
    private static final Comparator<QualifiedName> LOCKING_ORDER = Comparator.comparing(QualifiedName::toString);

    /** Why a claimed file goes back to the queue, and for how long. */
    public record Retry(String reason, Duration delay) {}

    private final Catalog catalog;
    private final Leases leases;
    private final String now;

    public FileQueue(Catalog catalog, Leases leases) {
        this.catalog = catalog;
        this.leases = leases;
        this.now = catalog.dialect().now();
    }

    /** The time on the clock that dates announcements. */
    public long now() {
        return catalog.read(
                handle -> handle.select("SELECT " + now).mapTo(long.class).one());
    }

    /** Queues files, and says how many were not queued already. They are on disk when this returns. */
    public int announce(List<Announcement> announcements) {
        Map<QualifiedName, List<Announcement>> byPipe = announcements.stream()
                .collect(Collectors.groupingBy(
                        Announcement::pipe, () -> new TreeMap<>(LOCKING_ORDER), Collectors.toList()));
        return byPipe.isEmpty()
                ? 0
                : catalog.write(handle -> byPipe.entrySet().stream()
                        .mapToInt(files -> announce(handle, files.getKey().toString(), files.getValue()))
                        .sum());
    }

    /** Queues files for ALTER PIPE, and cancels any retry delay that they have. */
    public int expedite(Handle handle, QualifiedName pipe, List<Announcement> files, boolean reload) {
        int added = announce(handle, pipe.toString(), files);
        SqlBatch updates = new SqlBatch(
                handle,
                "UPDATE queue SET due_at = 0" + (reload ? ", reload = announcements" : "")
                        + " WHERE pipe = ? AND location = ?");
        files.forEach(file -> updates.add(pipe.toString(), file.location()));
        updates.execute();
        return added;
    }

    /**
     * Claims a pipe's oldest due files, up to a count and a size. A file over that size is claimed alone, and so is one
     * that is suspected of crashing the process. Retries are claimed apart from new files, which would otherwise wait
     * for them to fail again.
     */
    public Optional<Claim> claim(QualifiedName pipe, Table table, int maxFiles, long maxBytes) {
        Optional<Claim> claim = catalog.write(handle -> claim(handle, pipe, table, maxFiles, maxBytes));
        claim.ifPresent(made -> leases.hold(made.lease()));
        return claim;
    }

    /**
     * Ends a claim as part of its commit. Its files leave the queue, except those that were announced again meanwhile
     * and those to be retried.
     */
    public void settle(Handle handle, Claim claim, Map<String, Retry> retries) {
        String pipe = claim.pipe().toString();
        lock(handle, pipe);
        Map<Long, List<Long>> doneByAnnouncements = new TreeMap<>();
        SqlBatch later = new SqlBatch(
                handle,
                "UPDATE queue SET lease_id = NULL, crashes = 0, trouble = ?,"
                        + " due_at = CASE WHEN announcements = ? THEN " + now + " + ? ELSE 0 END WHERE id = ?");
        for (QueuedFile file : claim.files()) {
            Retry retry = retries.get(file.location());
            if (retry == null) {
                doneByAnnouncements
                        .computeIfAbsent(file.announcements(), count -> new ArrayList<>())
                        .add(file.id());
            } else {
                later.add(retry.reason(), file.announcements(), retry.delay().toMillis(), file.id());
            }
        }
        int dequeued = doneByAnnouncements.entrySet().stream()
                .mapToInt(done -> new Lookup(
                                handle, "DELETE FROM queue WHERE announcements = ? AND id IN (<keys>)", done.getKey())
                        .update(done.getValue()))
                .sum();
        later.execute();
        if (dequeued + retries.size() < claim.files().size()) {
            startAfresh(handle, claim);
        }
        count(handle, pipe, -dequeued);
    }

    /** Gives back the files of a lease that will not commit. */
    public void release(Handle handle, Lease lease) {
        handle.execute("UPDATE queue SET lease_id = NULL WHERE lease_id = ?", lease.id());
    }

    /**
     * Releases the files of a writer that died. A file that was being loaded at several crashes waits twice as long
     * after each.
     */
    public void releaseAfterCrash(Lease lease) {
        catalog.write(handle -> {
            if (!leases.revoke(handle, lease)) {
                return 0;
            }
            handle.execute("UPDATE queue SET crashes = crashes + 1 WHERE lease_id = ?", lease.id());
            handle.createUpdate(
                            "UPDATE queue SET trouble = 'Penstock stopped abruptly ' || crashes || ' times while it loaded '"
                                    + " || location || ', which is now tried alone and ever more rarely.', due_at = "
                                    + now
                                    + " + :delay * (1 << CASE WHEN crashes - :first < :most THEN crashes - :first ELSE :most END)"
                                    + " WHERE lease_id = :lease AND crashes >= :first")
                    .bind("delay", FIRST_DELAY_AFTER_CRASHES.toMillis())
                    .bind("first", QueuedFile.CRASHES_OF_A_SUSPECT)
                    .bind("most", MAX_DOUBLINGS)
                    .bind("lease", lease.id())
                    .execute();
            release(handle, lease);
            return 0;
        });
    }

    /** Takes files out of the queue, unless they have been announced since the given time. None is reloaded. */
    public void remove(Handle handle, QualifiedName pipe, List<String> locations, long announcedBefore) {
        lock(handle, pipe.toString());
        SqlBatch rows = new SqlBatch(handle, "DELETE FROM queue WHERE pipe = ? AND location = ? AND announced_at < ?");
        locations.forEach(location -> rows.add(pipe.toString(), location, announcedBefore));
        count(handle, pipe.toString(), -Arrays.stream(rows.execute()).sum());
        SqlBatch kept = new SqlBatch(handle, "UPDATE queue SET reload = 0 WHERE pipe = ? AND location = ?");
        locations.forEach(location -> kept.add(pipe.toString(), location));
        kept.execute();
    }

    public int announce(Handle handle, String pipe, List<Announcement> announced) {
        List<Announcement> files = announced.stream()
                .map(file -> new Announcement(
                        file.pipe(),
                        OverlongLocations.recorded(file.location(), catalog.dialect()),
                        file.size(),
                        file.etag(),
                        file.arrived()))
                .toList();
        lock(handle, pipe);
        SqlBatch inserts = new SqlBatch(
                handle,
                "INSERT INTO queue (pipe, location, size, arrived_at, etags, announced_at)" + " VALUES (?, ?, ?, ?, ?, "
                        + now + ") ON CONFLICT DO NOTHING");
        files.forEach(file -> inserts.add(
                pipe, file.location(), file.size(), file.arrived().toEpochMilli(), QueuedFile.listed(file.etag())));
        int[] inserted = inserts.execute();
        // A crash suspect keeps its delay when it is announced again, since every start lists all files again.
        SqlBatch repeats = new SqlBatch(
                handle,
                "UPDATE queue SET announcements = announcements + 1, size = ?, announced_at = " + now
                        + ", etags = CASE WHEN length(etags) < ? THEN replace(etags, ?, '') || ? ELSE etags END"
                        + ", due_at = CASE WHEN crashes >= ? THEN due_at ELSE 0 END WHERE pipe = ? AND location = ?");
        for (int i = 0; i < inserted.length; i++) {
            if (inserted[i] == 0) {
                Announcement file = files.get(i);
                String etag = QueuedFile.listed(file.etag());
                repeats.add(
                        file.size(),
                        MAX_ETAG_CHARACTERS,
                        etag,
                        etag,
                        QueuedFile.CRASHES_OF_A_SUSPECT,
                        pipe,
                        file.location());
            }
        }
        repeats.execute();
        int added = Arrays.stream(inserted).sum();
        count(handle, pipe, added);
        return added;
    }

    private Optional<Claim> claim(Handle handle, QualifiedName pipe, Table table, int maxFiles, long maxBytes) {
        // The lock makes a pipe's leases visible in the order of their ids, which HistoryReader.since relies on.
        lock(handle, pipe.toString());
        List<QueuedFile> files = new ArrayList<>();
        long bytes = 0;
        boolean full = false;
        boolean passedOver = false;
        try (var due = handle.select(
                        "SELECT " + QueuedFile.COLUMNS
                                + " FROM queue WHERE pipe = ? AND lease_id IS NULL AND due_at <= " + now
                                + " ORDER BY id LIMIT ?" + catalog.dialect().claimLock(),
                        pipe.toString(),
                        maxFiles)
                .map((row, context) -> QueuedFile.read(row))
                .iterator()) {
            while (!full && due.hasNext()) {
                QueuedFile file = due.next();
                if (!files.isEmpty() && (file.error() == null) != (files.get(0).error() == null)) {
                    passedOver = true;
                    continue;
                }
                bytes += file.size() < 0 ? ASSUMED_BYTES : file.size();
                if (files.isEmpty() || (bytes <= maxBytes && !file.isSuspect())) {
                    files.add(file);
                }
                full = bytes >= maxBytes || files.size() == maxFiles || file.isSuspect();
            }
        }
        if (files.isEmpty()) {
            return Optional.empty();
        }
        Lease lease = leases.create(handle, table);
        new Lookup(handle, "UPDATE queue SET lease_id = ?, attempts = attempts + 1 WHERE id IN (<keys>)", lease.id())
                .update(files.stream().map(QueuedFile::id).toList());
        return Optional.of(new Claim(pipe, lease, files, full || passedOver));
    }

    /**
     * Releases the files that were announced again during their load. A reload stays ordered only if it was ordered
     * during the load too.
     */
    private static void startAfresh(Handle handle, Claim claim) {
        SqlBatch rows = new SqlBatch(
                handle,
                "UPDATE queue SET lease_id = NULL, attempts = 0, crashes = 0, trouble = NULL,"
                        + " reload = CASE WHEN reload > ? THEN reload ELSE 0 END WHERE id = ? AND lease_id = ?");
        claim.files()
                .forEach(file ->
                        rows.add(file.announcements(), file.id(), claim.lease().id()));
        rows.execute();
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
}
