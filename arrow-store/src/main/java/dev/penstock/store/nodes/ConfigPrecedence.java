package dev.penstock.store.nodes;

import dev.penstock.store.catalog.Catalog;
import org.jdbi.v3.core.Handle;

/**
 * Decides whose config the catalog follows when nodes run different ones. A config that the catalog has never seen is
 * applied at once. One that it has seen before waits while another live node runs the config that the catalog follows.
 * So an old node that restarts during a rolling update undoes nothing, and a rollback takes effect when it is complete.
 */
public record ConfigPrecedence(Catalog catalog, Nodes nodes) {
    public enum Standing {
        /** The catalog follows this node's config. */
        FOLLOWED,
        /** It follows another, which some node runs. */
        SUPERSEDED,
        /** The catalog follows another config, which no live node runs, so this node should apply its own again. */
        DUE
    }

    /**
     * Runs the work unless this config must wait, and returns whether it ran. Either way, it records that this node has
     * this config.
     */
    public boolean apply(String fingerprint, Runnable work) {
        if (nodes.isAlone()) {
            work.run();
            return true;
        }
        return nodes.inTurn(() -> {
            boolean waits = catalog.read(
                    handle -> standing(handle, fingerprint) == Standing.SUPERSEDED && isKnown(handle, fingerprint));
            if (!waits) {
                work.run();
                catalog.write(handle -> handle.execute(
                                "INSERT INTO configs (fingerprint) VALUES (?) ON CONFLICT DO NOTHING", fingerprint)
                        + handle.execute("UPDATE store SET config = ?", fingerprint));
            }
            nodes.runs(fingerprint);
            return !waits;
        });
    }

    public Standing standing() {
        return nodes.isAlone() ? Standing.FOLLOWED : catalog.read(handle -> standing(handle, nodes.config()));
    }

    private Standing standing(Handle handle, String fingerprint) {
        return handle.select(
                        "SELECT config = ?, EXISTS (SELECT 1 FROM nodes WHERE nodes.config = store.config AND nodes.id <> ? AND expires_at >= "
                                + catalog.dialect().now() + ") FROM store",
                        fingerprint,
                        nodes.id)
                .map((row, context) ->
                        row.getBoolean(1) ? Standing.FOLLOWED : row.getBoolean(2) ? Standing.SUPERSEDED : Standing.DUE)
                .one();
    }

    private static boolean isKnown(Handle handle, String fingerprint) {
        return handle.select("SELECT 1 FROM configs WHERE fingerprint = ?", fingerprint)
                .mapTo(int.class)
                .findOne()
                .isPresent();
    }
}
