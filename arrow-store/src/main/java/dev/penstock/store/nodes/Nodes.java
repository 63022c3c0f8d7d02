package dev.penstock.store.nodes;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This process's membership in the cluster that shares its catalog. One node is the leader, and does the work that need
 * be done only once, such as sweeps and compaction. That only saves effort: nothing goes wrong if two nodes briefly
 * both act as leader.
 */
public final class Nodes {
    private static final Logger LOG = LoggerFactory.getLogger(Nodes.class);
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(100);

    private enum Lock {
        LEADER,
        SETUP
    }

    final String id = UUID.randomUUID().toString();

    private final boolean alone;

    private final Catalog catalog;
    private final String now;
    private final String expiry;
    private final FileLocks fileLocks = new FileLocks(this);
    private final Object presence = new Object();
    private volatile String config = "";
    private volatile Duration queryTimeout = Duration.ZERO;

    private volatile long leaderUntil = System.nanoTime();
    private volatile long vacuums;

    public Nodes(Catalog catalog, boolean alone) {
        this.catalog = catalog;
        this.alone = alone;
        this.now = catalog.dialect().now();
        this.expiry = catalog.leaseExpiry();
    }

    public String id() {
        return id;
    }

    /** Whether no other process can use the catalog. */
    public boolean isAlone() {
        return alone;
    }

    public boolean isLeader() {
        return alone || leaderUntil - System.nanoTime() > 0;
    }

    /** Records that this node is alive and how long its queries may run, and makes it the leader if there is none. */
    public void beat(Duration queryTimeout) {
        this.queryTimeout = queryTimeout;
        if (alone) {
            return;
        }
        announce();
        long asked = System.nanoTime();
        boolean was = isLeader();
        boolean is = take(Lock.LEADER.name());
        leaderUntil = asked + (is ? catalog.leaseTerm().toNanos() : 0);
        if (is && !was) {
            LOG.info("This node is now the cluster's leader.");
        }
        vacuums = catalog.read(handle ->
                handle.select("SELECT vacuums FROM store").mapTo(long.class).one());
    }

    /**
     * Rolls back the transactions of frozen nodes. It runs apart from the heartbeat, which may itself be waiting for
     * such a node's lock.
     */
    public void endSilentWriters() {
        if (catalog.endSilentWriters() > 0) {
            LOG.warn("A node stood still inside a transaction, which has been undone so that the others can go on.");
        }
    }

    /** Removes this node and its locks from the catalog, so that another can take over at once. */
    public void leave() {
        if (alone) {
            return;
        }
        leaderUntil = System.nanoTime();
        try {
            catalog.write(handle -> handle.execute("DELETE FROM nodes WHERE id = ?", id)
                    + handle.execute("DELETE FROM locks WHERE node = ?", id));
        } catch (StoreException e) {
            LOG.warn("The other nodes will take over only when this one's lease ends: {}", e.getMessage());
        }
    }

    public long count() {
        return alone
                ? 1
                : catalog.read(handle -> handle.select("SELECT count(*) FROM nodes WHERE expires_at >= " + now)
                        .mapTo(long.class)
                        .one());
    }

    /** The ids of the other nodes, those that are silent but not yet forgotten included. */
    public List<String> others() {
        return alone
                ? List.of()
                : catalog.read(handle -> handle.select("SELECT id FROM nodes WHERE id <> ?", id)
                        .mapTo(String.class)
                        .list());
    }

    /** A silent node may only be frozen or cut off, so it is remembered for as long as its queries could still be running. */
    public void forgetDead() {
        if (!alone) {
            catalog.write(handle -> handle.execute("DELETE FROM nodes WHERE expires_at + longest_query < " + now)
                    + handle.execute("DELETE FROM reader_revisions WHERE node NOT IN (SELECT id FROM nodes)"));
        }
    }

    /** A counter of VACUUMs on all nodes, which is refreshed at each heartbeat. */
    public long vacuums() {
        return vacuums;
    }

    public void noteVacuum() {
        vacuums = catalog.write(handle -> handle.select("UPDATE store SET vacuums = vacuums + 1 RETURNING vacuums")
                .mapTo(long.class)
                .one());
    }

    /** Runs a step of setting up while no other node does. */
    public synchronized <T> T inTurn(Supplier<T> step) {
        if (alone) {
            return step.get();
        }
        while (!take(Lock.SETUP.name())) {
            endSilentWriters();
            LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
        }
        try {
            return step.get();
        } finally {
            unlock(Lock.SETUP.name());
        }
    }

    public FileLocks fileLocks() {
        return fileLocks;
    }

    /** Takes a lock that no other node holds, for one lease term at most. It does not keep out this node's threads. */
    void lock(String name) throws InterruptedException {
        while (!alone && !take(name)) {
            Thread.sleep(BETWEEN_TRIES.toMillis());
        }
    }

    void unlock(String name) {
        if (!alone) {
            catalog.write(handle -> handle.execute("DELETE FROM locks WHERE name = ? AND node = ?", name, id));
        }
    }

    void runs(String fingerprint) {
        config = fingerprint;
        announce();
    }

    String config() {
        return config;
    }

    private void announce() {
        synchronized (presence) {
            catalog.renew(handle -> handle.execute("""
                    INSERT INTO nodes (id, config, longest_query, expires_at) VALUES (?, ?, ?, %s)
                    ON CONFLICT (id) DO UPDATE SET config = excluded.config, expires_at = excluded.expires_at""".formatted(expiry), id, config, queryTimeout.toMillis()));
        }
    }

    private boolean take(String lock) {
        return catalog.renew(handle -> handle.execute("""
                INSERT INTO locks (name, node, expires_at) VALUES (?, ?, %s)
                ON CONFLICT (name) DO UPDATE SET node = excluded.node, expires_at = excluded.expires_at
                WHERE locks.node = excluded.node OR locks.expires_at < %s""".formatted(expiry, now), lock, id)) == 1;
    }
}
