package dev.penstock.store.queue;

import dev.penstock.objectstore.access.ObjectStore;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.QualifiedName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Versions of files that a pipe knows of and has not loaded, so that events and sweeps do not bring them up again. */
public final class SetAsideFiles {
    /** Spelt as the index on these rows spells it, or SQLite would not use that. */
    private static final String TROUBLED = "reason NOT IN ('OLDER', 'SKIPPED')";

    /** A skip binds whoever loads into its table, age binds one pipe, and trouble binds one pipe while it has that table. */
    private static final String BINDING =
            "(reason = 'SKIPPED' OR pipe = :pipe) AND (reason = 'OLDER' OR table_name = :table)";

    private static final String OF_PIPE = "pipe = :pipe AND reason <> 'SKIPPED'";

    public enum Reason {
        /** It was there before the pipe. */
        OLDER,
        SKIPPED,
        FAILED,
        /** Failed without being read, as when it is archived. An event, such as that of a restore, takes it up again. */
        UNREADABLE,
        /** Failed under an order to reload it, which a retry must repeat. */
        RELOAD_FAILED,
        HELD;

        /** Whether someone has yet to settle it. */
        public boolean isTrouble() {
            return this != OLDER && this != SKIPPED;
        }

        public boolean isFailure() {
            return isTrouble() && this != HELD;
        }
    }

    public record SetAside(String location, Reason reason, String etag) {
        /** A restore or a remount changes a local file's ETag, which must not bring in what was meant to stay out. */
        public boolean isOf(String version, ObjectStore source) {
            return reason.isTrouble() ? etag.equals(version) : source.isSameOrCopy(etag, version);
        }
    }

    public record Count(String pipe, Reason reason, long files) {}

    private final Catalog catalog;

    public SetAsideFiles(Catalog catalog) {
        this.catalog = catalog;
    }

    public static Map<String, SetAside> find(
            Handle handle, @Nullable QualifiedName pipe, QualifiedName table, List<String> locations) {
        Map<String, SetAside> found = new HashMap<>();
        for (List<String> lookup : Catalog.inLookups(locations)) {
            handle.createQuery("SELECT location, reason, etag FROM set_aside WHERE location IN (<locations>) AND "
                            + BINDING)
                    .bind("pipe", Objects.toString(pipe, ""))
                    .bind("table", table.toString())
                    .bindList("locations", lookup)
                    .map((row, context) -> setAside(row))
                    // A skip clears the failures before it, so one beside it is of a later version.
                    .forEach(file -> found.merge(
                            file.location(),
                            file,
                            (one, other) -> one.reason().isTrouble() || other.reason() == Reason.OLDER ? one : other));
        }
        return found;
    }

    /** A page of the pipe's failed or held files of one kind, in order of location. */
    public List<SetAside> troubled(QualifiedName pipe, Reason reason, String after, int limit) {
        return catalog.read(handle -> handle.select(
                        "SELECT location, reason, etag FROM set_aside WHERE " + TROUBLED
                                + " AND pipe = ? AND reason = ? AND location > ? ORDER BY location LIMIT ?",
                        pipe.toString(),
                        reason.name(),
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

    public void put(Handle handle, QualifiedName pipe, QualifiedName table, List<SetAside> files) {
        insert(
                handle,
                pipe,
                table,
                files,
                "UPDATE SET table_name = excluded.table_name, reason = excluded.reason, etag = excluded.etag");
    }

    /** Forgets files that the table now holds or that are gone: for every pipe into it, and for the one that found so. */
    public void clear(Handle handle, @Nullable QualifiedName pipe, QualifiedName table, List<String> locations) {
        delete(handle, "table_name = :table OR " + OF_PIPE, pipe, table, locations);
    }

    /** Forgets all that keeps one pipe from loading the files. */
    public void forget(Handle handle, QualifiedName pipe, QualifiedName table, List<String> locations) {
        delete(handle, "table_name = :table AND reason = 'SKIPPED' OR " + OF_PIPE, pipe, table, locations);
    }

    /** The numbers of failed and held files. */
    public List<Count> countTroubled() {
        return catalog.read(handle -> handle.createQuery(
                        "SELECT pipe, reason, count(*) FROM set_aside WHERE " + TROUBLED + " GROUP BY pipe, reason")
                .map((row, context) -> new Count(row.getString(1), Reason.valueOf(row.getString(2)), row.getLong(3)))
                .list());
    }

    public long countOlder(QualifiedName pipe) {
        return catalog.read(handle -> handle.select(
                        "SELECT count(*) FROM set_aside WHERE reason = 'OLDER' AND pipe = ?", pipe.toString())
                .mapTo(long.class)
                .one());
    }

    private static void delete(
            Handle handle,
            String condition,
            @Nullable QualifiedName pipe,
            QualifiedName table,
            List<String> locations) {
        for (List<String> lookup : Catalog.inLookups(locations)) {
            handle.createUpdate("DELETE FROM set_aside WHERE location IN (<locations>) AND (" + condition + ")")
                    .bind("pipe", Objects.toString(pipe, ""))
                    .bind("table", table.toString())
                    .bindList("locations", lookup)
                    .execute();
        }
    }

    private static SetAside setAside(ResultSet row) throws SQLException {
        return new SetAside(row.getString(1), Reason.valueOf(row.getString(2)), row.getString(3));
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
