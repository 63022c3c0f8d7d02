package dev.penstock.store.definitions;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.penstock.store.cancellation.Cancellation;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.StoreException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jdbi.v3.core.Handle;

/** Keeps the definitions in the catalog, and the latest of them in memory. */
public final class DefinitionStore {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Catalog catalog;
    private volatile Definitions latest = new Definitions(0, 1, List.of());

    public DefinitionStore(Catalog catalog) {
        this.catalog = catalog;
        change(draft -> {
            if (draft.version() == 0) {
                Definitions.initial().all(Definition.class).forEach(draft::put);
            }
            return draft;
        });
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

    /** The same, from a catalog that is only being read. */
    public static Definitions read(Handle handle) {
        long nextId = handle.select("SELECT next_id FROM definition_state")
                .mapTo(long.class)
                .one();
        List<Definition> all = handle.select("SELECT body FROM definitions ORDER BY name, kind")
                .map((row, context) -> parse(row.getString(1)))
                .list();
        return new Definitions(version(handle), nextId, all);
    }

    /** Saves all that the edit does to its draft, or nothing if it throws. It runs again if another node came first. */
    public <T> T change(Function<Draft, T> edit) {
        return change(edit, handle -> {});
    }

    /**
     * If the edit changes anything, also does more work in the same transaction. By then no load can commit to a table that
     * is being replaced, and that table's segments are still live.
     */
    public synchronized <T> T change(Function<Draft, T> edit, Consumer<Handle> alongside) {
        Cancellation cancellation = Cancellation.current();
        while (true) {
            Draft draft = current().edit();
            T result = edit.apply(draft);
            if (draft.changes().isEmpty() || catalog.write(handle -> save(handle, draft, alongside, cancellation))) {
                return result;
            }
        }
    }

    /** So many ids that no draft will give, for a table whose segments are written before it is defined. */
    public synchronized LongSupplier reserveIds(int count) {
        long end = catalog.write(handle -> handle.select(
                        "UPDATE definition_state SET version = version + 1, next_id = next_id + ? RETURNING next_id",
                        count)
                .mapTo(long.class)
                .one());
        return LongStream.range(end - count, end).iterator()::nextLong;
    }

    /** Whether the table is still defined so; if it is, it stays so until the transaction ends. */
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

    private boolean save(Handle handle, Draft draft, Consumer<Handle> alongside, Cancellation cancellation) {
        String advance = "UPDATE definition_state SET version = version + 1, next_id = ? WHERE version = ?";
        if (handle.execute(advance, draft.nextId, draft.version()) == 0) {
            return false;
        }
        Set<Long> generations =
                draft.all(Table.class).stream().map(Table::generation).collect(Collectors.toSet());
        List<Draft.Change> changes = draft.changes();
        for (Draft.Change change : changes) {
            String name = change.subject().name().toString();
            String kind = Definition.kindName(change.subject().getClass());
            handle.execute("DELETE FROM definitions WHERE name = ? AND kind = ?", name, kind);
            if (change.after() != null) {
                String body = JSON.valueToTree(change.after()).toString();
                handle.execute("INSERT INTO definitions (name, kind, body) VALUES (?, ?, ?)", name, kind, body);
            }
        }
        alongside.accept(handle);
        for (Draft.Change change : changes) {
            if (change.before() instanceof Table old && !generations.contains(old.generation())) {
                handle.execute(
                        "UPDATE segments SET retired_at = " + catalog.dialect().now()
                                + " WHERE generation = ? AND retired_at IS NULL",
                        old.generation());
            }
        }
        cancellation.beginCommit();
        return true;
    }

    private static Definition parse(String body) {
        try {
            return JSON.readValue(body, Definition.class);
        } catch (JsonProcessingException e) {
            throw new StoreException("The catalog holds a definition that this release cannot read.", e);
        }
    }
}
