package dev.penstock.store.versions;

import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.SqlBatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Tracks which revision of each table is being read, so that a retired segment can go as soon as no reader needs it. A
 * segment that was retired at some revision is needed only by readers of an earlier one.
 *
 * <p>A pin is in memory, so a query writes nothing. Each node of a cluster {@linkplain #publish publishes} its lowest
 * revisions every few seconds.
 */
public final class ReaderPins {
    /** The revisions that one reader uses. */
    public final class Pin implements AutoCloseable {
        private final Map<Long, Long> revisions = new ConcurrentHashMap<>();
        private final CountDownLatch complete = new CountDownLatch(1);

        private Pin() {}

        public TableVersion add(TableVersion version) {
            revisions.merge(version.tableId(), version.revision(), Math::min);
            return version;
        }

        @Override
        public void close() {
            open.remove(this);
        }
    }

    private final Catalog catalog;
    private final String node;
    private final Set<Pin> open = ConcurrentHashMap.newKeySet();

    public ReaderPins(Catalog catalog, String node) {
        this.catalog = catalog;
        this.node = node;
    }

    /** Tells the other nodes which retired segments this one is done with. */
    public void publish() {
        // The catalog is read before the pins: a reader that starts after that sees these revisions or later ones.
        Map<Long, Long> revisions = catalog.read(handle -> handle.select("""
                SELECT table_id, revision FROM table_versions
                WHERE table_id IN (SELECT table_id FROM table_segments WHERE retired_revision IS NOT NULL)""")
                .map((row, context) -> Map.entry(row.getLong(1), row.getLong(2)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        if (revisions.isEmpty()) {
            return;
        }
        Map<Long, Long> pinned = lowestOnThisNode();
        catalog.write(handle -> {
            SqlBatch lines = new SqlBatch(handle, """
                    INSERT INTO reader_revisions (node, table_id, revision) VALUES (?, ?, ?)
                    ON CONFLICT (table_id, node) DO UPDATE SET revision = excluded.revision""");
            revisions.forEach((tableId, revision) ->
                    lines.add(node, tableId, Math.min(revision, pinned.getOrDefault(tableId, revision))));
            return lines.execute();
        });
    }

    /**
     * For each of the tables, the lowest revision that any node may be reading, or {@link Long#MAX_VALUE} if none is. It
     * holds for segments that the caller saw retired before this call. A node that has said nothing may read any, and one that has
     * fallen silent counts until its query timeout has passed.
     */
    public Map<Long, Long> lowest(Set<Long> tableIds) {
        Map<Long, Long> pinned = lowestOnThisNode();
        String ofOtherNodes = "SELECT coalesce(min(coalesce(revision, 0)), " + Long.MAX_VALUE
                + ") FROM nodes LEFT JOIN reader_revisions ON node = id AND table_id = ? WHERE id <> ? AND expires_at + longest_query >= "
                + catalog.dialect().now();
        return catalog.read(handle -> tableIds.stream()
                .collect(Collectors.toMap(
                        tableId -> tableId,
                        tableId -> Math.min(
                                pinned.getOrDefault(tableId, Long.MAX_VALUE),
                                handle.select(ofOtherNodes, tableId, node)
                                        .mapTo(long.class)
                                        .one()))));
    }

    /** Runs a read of the catalog under a new pin, which is open from before the read until its result closes it. */
    public <T> T read(Function<Pin, T> reader) {
        Pin pin = new Pin();
        open.add(pin);
        try {
            return reader.apply(pin);
        } catch (RuntimeException | Error e) {
            pin.close();
            throw e;
        } finally {
            pin.complete.countDown();
        }
    }

    /** Waits for the readers that are still finding out their revisions. */
    private Map<Long, Long> lowestOnThisNode() {
        Map<Long, Long> lowest = new HashMap<>();
        for (Pin pin : List.copyOf(open)) {
            try {
                pin.complete.await();
            } catch (InterruptedException e) {
                throw Cancellation.interrupted();
            }
            pin.revisions.forEach((tableId, revision) -> lowest.merge(tableId, revision, Math::min));
        }
        return lowest;
    }
}
