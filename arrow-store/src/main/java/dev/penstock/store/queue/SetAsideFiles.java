package dev.penstock.store.queue;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.QualifiedName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Versions of files that a pipe knows of and has not loaded, so that events and sweeps do not bring them up again. */
public final class SetAsideFiles {
    public enum Reason {
        /** It was there before the pipe. */
        OLDER,
        FAILED,
        /** Failed without being read, as when it is archived. An event, such as that of a restore, takes it up again. */
        UNREADABLE,
        HELD
    }

    public record SetAside(String location, Reason reason, String etag) {}

    public record Count(String pipe, Reason reason, long files) {}

    private final Catalog catalog;

    public SetAsideFiles(Catalog catalog) {
        this.catalog = catalog;
    }

    public Map<String, SetAside> find(QualifiedName pipe, List<String> locations) {
        return catalog.read(handle -> {
            Map<String, SetAside> found = new HashMap<>();
            for (List<String> lookup : Catalog.inLookups(locations)) {
                handle.createQuery(
                                "SELECT location, reason, etag FROM set_aside WHERE location IN (<locations>) AND pipe = :pipe")
                        .bind("pipe", pipe.toString())
                        .bindList("locations", lookup)
                        .map((row, context) ->
                                new SetAside(row.getString(1), Reason.valueOf(row.getString(2)), row.getString(3)))
                        .forEach(file -> found.put(file.location(), file));
            }
            return found;
        });
    }

    /** Sets aside files of a pipe's first listing, unless something is already known of them. */
    public void addOlder(QualifiedName pipe, QualifiedName table, List<SetAside> files) {
        if (!files.isEmpty()) {
            catalog.write(handle -> insert(handle, pipe, table, files, "NOTHING"));
        }
    }

    public void put(Handle handle, QualifiedName pipe, QualifiedName table, List<SetAside> files) {
        insert(
                handle,
                pipe,
                table,
                files,
                "UPDATE SET table_name = excluded.table_name, reason = excluded.reason, etag = excluded.etag");
    }

    /** Forgets, for every pipe into the table, files that it now holds or that are gone. */
    public void clear(Handle handle, QualifiedName table, List<String> locations) {
        for (List<String> lookup : Catalog.inLookups(locations)) {
            handle.createUpdate("DELETE FROM set_aside WHERE location IN (<locations>) AND table_name = :table")
                    .bind("table", table.toString())
                    .bindList("locations", lookup)
                    .execute();
        }
    }

    /** The numbers of failed and held files. */
    public List<Count> countTroubled() {
        return catalog.read(handle -> handle.createQuery(
                        "SELECT pipe, reason, count(*) FROM set_aside WHERE reason <> 'OLDER' GROUP BY pipe, reason")
                .map((row, context) -> new Count(row.getString(1), Reason.valueOf(row.getString(2)), row.getLong(3)))
                .list());
    }

    private static int[] insert(
            Handle handle, QualifiedName pipe, QualifiedName table, List<SetAside> files, String onConflict) {
        PreparedBatch rows = handle.prepareBatch(
                "INSERT INTO set_aside (location, pipe, table_name, reason, etag) VALUES (?, ?, ?, ?, ?)"
                        + " ON CONFLICT (location, pipe) DO " + onConflict);
        String pipeName = pipe.toString();
        String tableName = table.toString();
        files.forEach(file ->
                rows.add(file.location(), pipeName, tableName, file.reason().name(), file.etag()));
        return rows.execute();
    }
}
