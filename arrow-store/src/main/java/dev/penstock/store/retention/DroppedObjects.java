package dev.penstock.store.retention;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.ConflictException;
import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.definitions.Definition;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Draft;
import dev.penstock.store.definitions.Dropped;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.RetentionDays;
import dev.penstock.store.definitions.Stream;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.versions.TableChange;
import dev.penstock.store.versions.VersionHolds;
import dev.penstock.store.versions.VersionWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * Remembers dropped tables, schemas and databases for UNDROP. A dropped table's segments, versions and holds stay exactly
 * as they were until it is erased, so bringing it back takes only its definition.
 */
public record DroppedObjects(Catalog catalog, DefinitionStore definitions) {
    private static final String KEY = " WHERE drop_id = ? AND name = ? AND kind = ?";
    private static final String NOT_ERASED = "(kind <> 'table' OR generation IS NOT NULL)";

    /** All that UNDROP can bring back, newest first. */
    public List<Dropped> all() {
        return catalog.read(DroppedObjects::all);
    }

    public static List<Dropped> all(Handle handle) {
        return select(handle, NOT_ERASED);
    }

    /** The dropped tables whose rows are kept. */
    public static List<Table> tables(Handle handle) {
        return select(handle, "generation IS NOT NULL").stream()
                .map(dropped -> (Table) dropped.definition())
                .toList();
    }

    /** The last of this kind and name to be dropped, of those that can be brought back. */
    public Optional<Dropped> latest(Class<? extends Definition> kind, QualifiedName name) {
        return catalog
                .read(handle -> select(
                        handle, "name = ? AND kind = ? AND " + NOT_ERASED, name.toString(), Definition.kindName(kind)))
                .stream()
                .findFirst();
    }

    /** What a dropped database or schema held, erased tables included. */
    public List<Dropped> contentsOf(Dropped container) {
        return catalog.read(handle -> select(handle, "drop_id = ?", container.dropId())).stream()
                .filter(inside -> inside.definition()
                        .name()
                        .isInside(container.definition().name()))
                .toList();
    }

    public long count() {
        return catalog.read(handle -> handle.select("SELECT count(*) FROM dropped_objects WHERE " + NOT_ERASED)
                .mapTo(long.class)
                .one());
    }

    /** The objects that exist and those that can be brought back, as of one moment. */
    public List<Definition> withCurrent() {
        return catalog.read(handle -> {
            List<Definition> both = new ArrayList<>(definitions.current(handle).all(Definition.class));
            all(handle).forEach(dropped -> both.add(dropped.definition()));
            return both;
        });
    }

    /** Those whose retention has ended. */
    public List<Dropped> expired() {
        return catalog.read(handle ->
                select(handle, "expires_at <= ?", RetentionHolds.now(handle).toEpochMilli()));
    }

    /** Gives an object up for good, unless it has been brought back. A table's segments are retired. */
    public void erase(Dropped dropped) {
        catalog.write(handle -> (dropped.definition() instanceof Table table && !dropped.isErased())
                ? eraseRows(handle, dropped, table)
                : forget(handle, dropped));
    }

    /** The table's line stays as long as that of a schema that was dropped with it, so that UNDROP SCHEMA can say what it lacks. */
    private boolean eraseRows(Handle handle, Dropped dropped, Table table) {
        boolean claimed = handle.execute(
                        "UPDATE dropped_objects SET generation = NULL, expires_at = coalesce((SELECT max(expires_at) FROM dropped_objects other"
                                + " WHERE other.drop_id = dropped_objects.drop_id AND other.kind = 'schema'), 0)" + KEY
                                + " AND generation IS NOT NULL",
                        key(dropped))
                == 1;
        if (claimed) {
            releaseHolds(handle, table);
            TableChange allRows =
                    new TableChange(table, TableChange.Reason.TRUNCATE, List.of(), new TableChange.Removal.All(null));
            VersionWriter.write(handle, catalog.dialect(), List.of(allRows), null);
        }
        return claimed;
    }

    private static boolean forget(Handle handle, Dropped dropped) {
        boolean claimed = handle.execute("DELETE FROM dropped_objects" + KEY, key(dropped)) == 1;
        if (claimed && dropped.definition() instanceof Stream stream) {
            handle.execute("DELETE FROM stream_positions WHERE stream_id = ?", stream.id());
        }
        return claimed;
    }

    /**
     * Remembers what a draft drops, and forgets what it brings back, as part of saving it.
     *
     * @param droppedTables all that the draft lacks, also those that go with a schema
     */
    public static void follow(Handle handle, Draft draft, List<Table> droppedTables) {
        for (Dropped restored : draft.restored()) {
            ConflictException.require(
                    handle.execute("DELETE FROM dropped_objects" + KEY + " AND " + NOT_ERASED, key(restored)) == 1,
                    restored.definition().name() + " was erased or brought back meanwhile.");
        }
        Map<Definition, Integer> days = new LinkedHashMap<>();
        for (Definition container : draft.removedContainers()) {
            List<Definition> contents = draft.original().all(Definition.class).stream()
                    .filter(object -> object.equals(container)
                            || (object.name().isInside(container.name())
                                    && !object.name().temporary()))
                    .toList();
            int longest = contents.stream()
                    .mapToInt(object -> object instanceof Table table ? table.retentionDays() : 0)
                    .reduce(RetentionDays.of(container.name(), draft.original()), Math::max);
            contents.forEach(object -> days.put(object, longest));
        }
        for (Table table : droppedTables) {
            if (isKept(table)) {
                days.put(table, table.retentionDays());
            } else {
                releaseHolds(handle, table);
            }
        }
        days.values().removeIf(count -> count == 0);
        if (!days.isEmpty()) {
            insert(handle, draft.version() + 1, days);
        }
    }

    /** Whether a table keeps its rows when it is dropped. */
    public static boolean isKept(Table table) {
        return table.retentionDays() > 0 && !table.name().temporary();
    }

    private static void insert(Handle handle, long dropId, Map<Definition, Integer> days) {
        Instant now = RetentionHolds.now(handle);
        SqlBatch lines = new SqlBatch(
                handle,
                "INSERT INTO dropped_objects (drop_id, name, kind, body, dropped_at, expires_at, generation) VALUES (?, ?, ?, ?, ?, ?, ?)");
        days.forEach((object, count) -> lines.add(
                dropId,
                object.name().toString(),
                Definition.kindName(object.getClass()),
                DefinitionStore.toJson(object),
                now.toEpochMilli(),
                now.plus(Duration.ofDays(count)).toEpochMilli(),
                object instanceof Table table && isKept(table) ? Long.valueOf(table.generation()) : null));
        lines.execute();
    }

    /** A table that cannot come back keeps nothing, not even for its streams. */
    private static void releaseHolds(Handle handle, Table table) {
        RetentionHolds.release(handle, table.id());
        VersionHolds.releaseAll(handle, table.id());
    }

    private static Object[] key(Dropped dropped) {
        Definition object = dropped.definition();
        return new Object[] {dropped.dropId(), object.name().toString(), Definition.kindName(object.getClass())};
    }

    private static List<Dropped> select(Handle handle, String condition, Object... arguments) {
        return handle.select(
                        "SELECT drop_id, body, dropped_at, NOT " + NOT_ERASED + " FROM dropped_objects WHERE "
                                + condition + " ORDER BY drop_id DESC, name",
                        arguments)
                .map((row, context) -> new Dropped(
                        row.getLong(1),
                        DefinitionStore.parse(row.getString(2)),
                        Instant.ofEpochMilli(row.getLong(3)),
                        row.getBoolean(4)))
                .list();
    }
}
