package dev.penstock.store.queue;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.QualifiedName;
import java.time.Instant;
import java.util.List;

/**
 * Records each location and pattern that a pipe name has covered, and since when. It outlives the pipe, so that editing
 * or re-creating a pipe does not make its unloaded files count as older than it.
 */
public final class PipeScopes {
    /**
     * A location and pattern that a pipe has had.
     *
     * @param pattern empty for none
     * @param listed whether its first listing is complete, and so its older files are all known
     */
    public record Scope(String location, String pattern, Instant since, boolean listed) {}

    private final Catalog catalog;

    public PipeScopes(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Notes that a pipe covers this from now on, unless it has before. */
    public void begin(QualifiedName pipe, String location, String pattern) {
        catalog.write(handle -> handle.execute(
                "INSERT INTO pipe_scopes (pipe, location, pattern, since, listed) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                pipe.toString(),
                location,
                pattern,
                System.currentTimeMillis(),
                false));
    }

    /** Every scope of the pipe, oldest first. */
    public List<Scope> of(QualifiedName pipe) {
        return catalog.read(handle -> handle.select(
                        "SELECT location, pattern, since, listed FROM pipe_scopes WHERE pipe = ? ORDER BY since",
                        pipe.toString())
                .map((row, context) -> new Scope(
                        row.getString(1), row.getString(2), Instant.ofEpochMilli(row.getLong(3)), row.getBoolean(4)))
                .list());
    }

    public void markListed(QualifiedName pipe, String location, String pattern) {
        catalog.write(handle -> handle.execute(
                "UPDATE pipe_scopes SET listed = ? WHERE pipe = ? AND location = ? AND pattern = ?",
                true,
                pipe.toString(),
                location,
                pattern));
    }
}
