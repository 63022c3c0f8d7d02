package dev.penstock.store.leases;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.Table;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jdbi.v3.core.Handle;

/**
 * Decides who may still commit. A lease starts OPEN and makes one move: to COMMITTED, in the transaction that adds its
 * segments, or to REVOKED, after which its files may be deleted and it is forgotten.
 */
public final class Leases {
    /** A lease that is not renewed for this long is taken to be a dead writer's. */
    public static final Duration TERM = Duration.ofSeconds(60);

    private final Catalog catalog;
    private final String expiry;
    private final Set<Long> held = ConcurrentHashMap.newKeySet();

    public Leases(Catalog catalog) {
        this.catalog = catalog;
        this.expiry = catalog.dialect().now() + " + " + TERM.toMillis();
    }

    public Lease open(Table table) {
        return hold(catalog.write(handle -> create(handle, table)));
    }

    /** Creates a lease as part of a larger transaction; the caller must {@link #hold} it once that has committed. */
    public Lease create(Handle handle, Table table) {
        long id = handle.select(
                        "INSERT INTO leases (generation, state, expires_at) VALUES (?, 'OPEN', " + expiry
                                + ") RETURNING id",
                        table.generation())
                .mapTo(long.class)
                .one();
        return new Lease(id, table.generation());
    }

    /** Keeps the lease alive until it is {@linkplain #letGo let go}. */
    public Lease hold(Lease lease) {
        held.add(lease.id());
        return lease;
    }

    public void letGo(Lease lease) {
        held.remove(lease.id());
    }

    public void renewHeld() {
        for (List<Long> ids : Catalog.inLookups(List.copyOf(held))) {
            catalog.write(
                    handle -> handle.createUpdate("UPDATE leases SET expires_at = " + expiry + " WHERE id IN (<ids>)")
                            .bindList("ids", ids)
                            .execute());
        }
    }

    /** False if the lease was revoked, in which case the transaction must not commit. */
    public boolean markCommitted(Handle handle, Lease lease) {
        return handle.execute("UPDATE leases SET state = 'COMMITTED' WHERE id = ? AND state = 'OPEN'", lease.id()) == 1;
    }

    /** Makes sure that the lease never commits; false if it already has. */
    public boolean revoke(Handle handle, Lease lease) {
        handle.execute("UPDATE leases SET state = 'REVOKED' WHERE id = ? AND state = 'OPEN'", lease.id());
        return handle.select("SELECT state FROM leases WHERE id = ? AND state = 'COMMITTED'", lease.id())
                .mapTo(String.class)
                .findOne()
                .isEmpty();
    }

    public void forget(Lease revoked) {
        catalog.write(handle -> handle.execute("DELETE FROM leases WHERE id = ? AND state = 'REVOKED'", revoked.id()));
    }

    /**
     * The leases that will not commit and still need cleaning up after.
     *
     * @param soleWriter whether no other process uses the catalog, so that there is no need to wait for expiry
     */
    public List<Lease> abandoned(boolean soleWriter) {
        String lapsed = soleWriter
                ? ""
                : " AND (state = 'REVOKED' OR expires_at < " + catalog.dialect().now() + ")";
        return catalog.read(
                handle -> handle.select("SELECT id, generation FROM leases WHERE state <> 'COMMITTED'" + lapsed)
                        .map((row, context) -> new Lease(row.getLong(1), row.getLong(2)))
                        .filter(lease -> !held.contains(lease.id()))
                        .list());
    }
}
