package dev.penstock.store.definitions;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.StoreException;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.jdbi.v3.core.Handle;

/** Reads and writes the definitions in the catalog, and caches the latest ones. */
public final class DefinitionStore {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Catalog catalog;
    private volatile Definitions latest = new Definitions(0, 1, List.of());

    public DefinitionStore(Catalog catalog) {
        this.catalog = catalog;
        Draft draft = current().edit();
        if (draft.version() == 0) {
            Definitions.initial().all(Definition.class).forEach(draft::put);
            // If another node comes first, it saves the same.
            catalog.write(handle -> save(handle, draft));
        }
    }

    public Definitions current() {
        return catalog.read(this::current);
    }

    /** The definitions as a transaction sees them. */
    public Definitions current(Handle handle) {
        Definitions known = latest;
        if (version(handle) == known.version()) {
            return known;
        }
        Definitions read = read(handle);
        latest = read;
        return read;
    }

    /** Reads the definitions without the cache, for a catalog that was opened read-only. */
    public static Definitions read(Handle handle) {
        long nextId = handle.select("SELECT next_id FROM definition_state")
                .mapTo(long.class)
                .one();
        List<Definition> all = handle.select("SELECT body FROM definitions ORDER BY name, kind")
                .map((row, context) -> parse(row.getString(1)))
                .list();
        return new Definitions(version(handle), nextId, all);
    }

    /** Reserves ids that no draft will give out, for a table whose segments are written before it is defined. */
    public synchronized LongSupplier reserveIds(int count) {
        long end = catalog.write(handle -> handle.select(
                        "UPDATE definition_state SET version = version + 1, next_id = next_id + ? RETURNING next_id",
                        count)
                .mapTo(long.class)
                .one());
        return LongStream.range(end - count, end).iterator()::nextLong;
    }

    /**
     * Whether the table still has this definition. If it does, it is locked against change until the transaction ends.
     */
    public boolean holds(Handle handle, Table table) {
        return handle.select(
                        "SELECT body FROM definitions WHERE name = ? AND kind = ?"
                                + catalog.dialect().shareLock(),
                        table.name().toString(),
                        Definition.kindName(Table.class))
                .map((row, context) -> parse(row.getString(1)))
                .findOne()
                .filter(table::equals)
                .isPresent();
    }

    /** Waits for the commits to the table that are under way, and keeps others back until the transaction ends. */
    public static void holdOffCommits(Handle handle, Table table) {
        handle.execute(
                "UPDATE definitions SET body = body WHERE name = ? AND kind = ?",
                table.name().toString(),
                Definition.kindName(Table.class));
    }

    private static long version(Handle handle) {
        return handle.select("SELECT version FROM definition_state")
                .mapTo(long.class)
                .one();
    }

    /** Writes a draft as part of a commit. False if the definitions have changed since the draft was made. */
    public static boolean save(Handle handle, Draft draft) {
        String advance = "UPDATE definition_state SET version = version + 1, next_id = ? WHERE version = ?";
        if (handle.execute(advance, draft.nextId, draft.version()) == 0) {
            return false;
        }
        for (Draft.Change change : draft.changes()) {
            String name = change.subject().name().toString();
            String kind = Definition.kindName(change.subject().getClass());
            handle.execute("DELETE FROM definitions WHERE name = ? AND kind = ?", name, kind);
            if (change.after() != null) {
                handle.execute(
                        "INSERT INTO definitions (name, kind, body) VALUES (?, ?, ?)",
                        name,
                        kind,
                        toJson(change.after()));
            }
        }

        return true;
    }

    public static String toJson(Definition definition) {
        return JSON.valueToTree(definition).toString();
    }

    public static Definition parse(String body) {
        try {
            return JSON.readValue(body, Definition.class);
        } catch (JsonProcessingException e) {
            throw new StoreException("The catalog holds a definition that this release cannot read.", e);
        }
    }
}
