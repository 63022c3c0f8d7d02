package dev.penstock.store.queue;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.definitions.QualifiedName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Records the files that a pipe has seen and not loaded, with the reason, so that events and sweeps do not queue the
 * same version again.
 */
public final class SetAsideFiles {
    public enum Reason {
        /** It was there before the pipe. */
        OLDER,
        FAILED,
        /** Failed without being read, as when it is archived. An event, such as that of a restore, takes it up again. */
        UNREADABLE,
        /** Failed under an order to reload it, which a retry must repeat. */
        RELOAD_FAILED,
        /** Held because it has other content than was loaded. A change of ON_FILE_CHANGE releases it. */
        HELD,
        /** Held because of what has become of its earlier rows, whatever ON_FILE_CHANGE says. */
        HELD_FOR_ROWS,
        /**
         * A failure or hold from when the pipe loaded into another table. It is derived when read, and never stored.
         */
        OF_ANOTHER_TABLE;

        /** Whether the file failed or is held, and so waits for an operator. */
        public boolean needsAttention() {
            return this != OLDER;
        }

        public boolean isHeld() {
            return this == HELD || this == HELD_FOR_ROWS;
        }

        public boolean isFailure() {
            return this == FAILED || this == UNREADABLE || this == RELOAD_FAILED;
        }
    }

    public record SetAside(String location, Reason reason, String etag) {}

    public record Count(String pipe, Reason reason, long files) {}

    private final Catalog catalog;

    public SetAsideFiles(Catalog catalog) {
        this.catalog = catalog;
    }

    public static Map<String, SetAside> find(
            Handle handle, QualifiedName pipe, QualifiedName table, List<String> locations) {
        Map<String, SetAside> found = new HashMap<>();
        new Lookup(handle, """
                SELECT location, CASE WHEN reason = 'OLDER' OR table_name = ? THEN reason ELSE 'OF_ANOTHER_TABLE' END, etag
                FROM set_aside WHERE pipe = ? AND location IN (<keys>)""", table.toString(), pipe.toString())
                .select(locations, row -> found.put(row.getString(1), setAside(row)));
        return found;
    }

    /** A page of the pipe's files of one kind, in order of location. */
    public List<SetAside> page(QualifiedName pipe, Reason reason, String after, int limit) {
        // The condition must match a partial index's word for word, or SQLite would use neither.
        String kind = reason.needsAttention() ? "reason <> 'OLDER' AND reason = '" + reason + "'" : "reason = 'OLDER'";
        return catalog.read(handle -> handle.select(
                        "SELECT location, reason, etag FROM set_aside WHERE " + kind
                                + " AND pipe = ? AND location > ? ORDER BY location LIMIT ?",
                        pipe.toString(),
                        after,
                        limit)
                .map((row, context) -> setAside(row))
                .list());
    }

    /** Sets aside files of a pipe's first listing, unless something is already known of them. */
    public void addOlder(QualifiedName pipe, QualifiedName table, List<SetAside> files) {
        if (!files.isEmpty()) {
            catalog.write(handle -> insert(handle, pipe, table, files, "NOTHING"));
        }
    }

    public void forgetOlder(QualifiedName pipe, List<SetAside> files) {
        catalog.write(handle -> {
            SqlBatch rows =
                    new SqlBatch(handle, "DELETE FROM set_aside WHERE location = ? AND pipe = ? AND reason = 'OLDER'");
            files.forEach(file -> rows.add(file.location(), pipe.toString()));
            return rows.execute();
        });
    }

    public void put(Handle handle, QualifiedName pipe, QualifiedName table, List<SetAside> files) {
        insert(
                handle,
                pipe,
                table,
                files,
                "UPDATE SET table_name = excluded.table_name, reason = excluded.reason, etag = excluded.etag");
    }

    /** Forgets the files: for the pipe, if one is given, and for every pipe into the table, if that is. */
    public void clear(
            Handle handle, @Nullable QualifiedName pipe, @Nullable QualifiedName table, List<String> locations) {
        new Lookup(
                        handle,
                        "DELETE FROM set_aside WHERE (pipe = ? OR table_name = ?) AND location IN (<keys>)",
                        Objects.toString(pipe, ""),
                        Objects.toString(table, ""))
                .update(locations);
    }

    /** The numbers of failed and held files. */
    public List<Count> countUnresolved() {
        return catalog.read(handle -> handle.createQuery(
                        "SELECT pipe, reason, count(*) FROM set_aside WHERE reason <> 'OLDER' GROUP BY pipe, reason")
                .map((row, context) -> new Count(row.getString(1), Reason.valueOf(row.getString(2)), row.getLong(3)))
                .list());
    }

    public long countOlder(QualifiedName pipe) {
        return catalog.read(handle -> handle.select(
                        "SELECT count(*) FROM set_aside WHERE reason = 'OLDER' AND pipe = ?", pipe.toString())
                .mapTo(long.class)
                .one());
    }

    private static SetAside setAside(ResultSet row) throws SQLException {
        return new SetAside(row.getString(1), Reason.valueOf(row.getString(2)), row.getString(3));
    }

    private static int[] insert(
            Handle handle, QualifiedName pipe, QualifiedName table, List<SetAside> files, String onConflict) {
        SqlBatch rows = new SqlBatch(
                handle,
                "INSERT INTO set_aside (location, pipe, table_name, reason, etag) VALUES (?, ?, ?, ?, ?)"
                        + " ON CONFLICT (location, pipe) DO " + onConflict);
        String pipeName = pipe.toString();
        String tableName = table.toString();
        files.forEach(file ->
                rows.add(file.location(), pipeName, tableName, file.reason().name(), file.etag()));
        return rows.execute();
    }
}
