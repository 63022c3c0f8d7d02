package dev.penstock.store.history;

import dev.penstock.store.catalog.Batch;
import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.definitions.QualifiedName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** One row per table name and location, with the content now loaded. "Once" is a compare-and-set on that row. */
public final class LoadedFiles {
    /** New content for a location, and what its row held before the file was read. */
    public record Swap(String location, @Nullable LoadedFile seen, LoadedFile next) {}

    private final Catalog catalog;

    public LoadedFiles(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Those of the locations that a table of this name has ever loaded. */
    public Map<String, LoadedFile> find(QualifiedName table, List<String> locations) {
        return catalog.read(handle -> find(handle, table, locations));
    }

    public static Map<String, LoadedFile> find(Handle handle, QualifiedName table, List<String> locations) {
        Map<String, LoadedFile> found = new HashMap<>();
        new Lookup(
                        handle,
                        "SELECT location, load_id, generation, size, checksum, etag FROM loaded_files WHERE table_name = ? AND location IN (<keys>)",
                        table.toString())
                .select(locations, row -> found.put(row.getString(1), loadedFile(row)));
        return found;
    }

    /** False if any row is no longer as it was seen, in which case the transaction must not commit. */
    public boolean compareAndSet(Handle handle, QualifiedName table, List<Swap> swaps) {
        Batch rows = new Batch(handle, """
                INSERT INTO loaded_files (table_name, location, load_id, generation, size, checksum, etag)
                VALUES (?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (table_name, location) DO UPDATE
                SET load_id = excluded.load_id, generation = excluded.generation,
                    size = excluded.size, checksum = excluded.checksum, etag = excluded.etag
                WHERE loaded_files.load_id = ?""");
        String tableName = table.toString();
        for (Swap swap : swaps) {
            LoadedFile next = swap.next();
            FileVersion version = next.version();
            long seenLoad = swap.seen() == null ? -1 : swap.seen().loadId();
            rows.add(
                    tableName,
                    swap.location(),
                    next.loadId(),
                    next.generation(),
                    version.size(),
                    version.checksum(),
                    version.etag(),
                    seenLoad);
        }
        return Arrays.stream(rows.execute()).allMatch(changed -> changed == 1);
    }

    private static LoadedFile loadedFile(ResultSet row) throws SQLException {
        return new LoadedFile(
                row.getLong(2), row.getLong(3), new FileVersion(row.getLong(4), row.getLong(5), row.getString(6)));
    }
}
