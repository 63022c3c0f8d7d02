package dev.penstock.store.history;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.definitions.QualifiedName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Per table name and location, the version that an operator has said is not to be loaded. */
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
        for (List<String> lookup : Catalog.inLookups(any ? locations : List.of())) {
            handle.createQuery(
                            "SELECT location, etag FROM skipped_files WHERE table_name = :table AND location IN (<locations>)")
                    .bind("table", table.toString())
                    .bindList("locations", lookup)
                    .map((row, context) -> Map.entry(row.getString(1), row.getString(2)))
                    .forEach(skip -> found.put(skip.getKey(), skip.getValue()));
        }
        return found;
    }

    public static void put(Handle handle, QualifiedName table, List<Load> skips) {
        PreparedBatch rows =
                handle.prepareBatch("INSERT INTO skipped_files (table_name, location, etag) VALUES (?, ?, ?)"
                        + " ON CONFLICT (table_name, location) DO UPDATE SET etag = excluded.etag");
        skips.forEach(skip ->
                rows.add(table.toString(), skip.location(), skip.version().etag()));
        rows.execute();
    }

    public static void remove(Handle handle, QualifiedName table, Collection<String> locations) {
        PreparedBatch rows = handle.prepareBatch("DELETE FROM skipped_files WHERE table_name = ? AND location = ?");
        locations.forEach(location -> rows.add(table.toString(), location));
        rows.execute();
    }
}
