package dev.penstock.store.history;

import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.definitions.QualifiedName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Records the files that ALTER PIPE SKIP has excluded: one ETag for each table name and file URL. */
public final class SkippedFiles {
    private SkippedFiles() {}

    /** The ETags that are skipped, by location. */
    public static Map<String, String> find(Handle handle, QualifiedName table, List<String> locations) {
        Map<String, String> found = new HashMap<>();
        // Most tables have none, and every commit asks.
        boolean any = handle.select("SELECT 1 FROM skipped_files WHERE table_name = ? LIMIT 1", table.toString())
                .mapTo(int.class)
                .findOne()
                .isPresent();
        new Lookup(
                        handle,
                        "SELECT location, etag FROM skipped_files WHERE table_name = ? AND location IN (<keys>)",
                        table.toString())
                .select(any ? locations : List.of(), row -> found.put(row.getString(1), row.getString(2)));
        return found;
    }

    public static void put(Handle handle, QualifiedName table, List<Load> skips) {
        SqlBatch rows = new SqlBatch(
                handle,
                "INSERT INTO skipped_files (table_name, location, etag) VALUES (?, ?, ?)"
                        + " ON CONFLICT (table_name, location) DO UPDATE SET etag = excluded.etag");
        skips.forEach(skip ->
                rows.add(table.toString(), skip.location(), skip.version().etag()));
        rows.execute();
    }

    public static void remove(Handle handle, QualifiedName table, Collection<String> locations) {
        SqlBatch rows = new SqlBatch(handle, "DELETE FROM skipped_files WHERE table_name = ? AND location = ?");
        locations.forEach(location -> rows.add(table.toString(), location));
        rows.execute();
    }
}
