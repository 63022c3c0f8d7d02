package dev.penstock.store.history;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.definitions.QualifiedName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The record of which content of each file a table has loaded. A file loads once because of a compare-and-set on it. */
public final class LoadedFiles {
    private static final String COLUMNS =
            "generation, load_id, size, checksum, etag, first_load_id, record_count, last_row_load_id, is_whole,"
                    + " checksum_gaps, table_name, location";

    /** New content for a location, and what its record held before the file was read. */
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
                        "SELECT " + COLUMNS + " FROM loaded_files WHERE table_name = ? AND location IN (<keys>)",
                        table.toString())
                .select(locations, row -> found.put(row.getString(12), read(row)));
        return found;
    }

    /** The load that read a file from its start, then those that resumed it. */
    public static List<Long> loadsOf(Handle handle, LoadedFile file) {
        long first = file.progress().firstLoadId();
        List<Long> loads = new ArrayList<>(List.of(first));
        handle.select("SELECT load_id FROM resumed_loads WHERE first_load_id = ?", first)
                .mapTo(long.class)
                .forEach(loads::add);
        return loads;
    }

    /** False if any record is no longer as it was seen, in which case the transaction must not commit. */
    public static boolean compareAndSet(Handle handle, QualifiedName table, List<Swap> swaps) {
        SqlBatch inserts = new SqlBatch(
                handle,
                "INSERT INTO loaded_files (" + COLUMNS + ") VALUES (" + "?, ".repeat(11) + "?) ON CONFLICT DO NOTHING");
        SqlBatch updates = new SqlBatch(handle, """
                UPDATE loaded_files SET generation = ?, load_id = ?, size = ?, checksum = ?, etag = ?, first_load_id = ?,
                    record_count = ?, last_row_load_id = ?, is_whole = ?, checksum_gaps = ?
                WHERE table_name = ? AND location = ? AND load_id = ?""");
        SqlBatch resumed = new SqlBatch(
                handle, "INSERT INTO resumed_loads (first_load_id, load_id) VALUES (?, ?) ON CONFLICT DO NOTHING");
        String tableName = table.toString();
        for (Swap swap : swaps) {
            LoadedFile next = swap.next();
            LoadedFile.Progress progress = next.progress();
            List<@Nullable Object> values = new ArrayList<>(Arrays.<@Nullable Object>asList(
                    next.generation(),
                    next.loadId(),
                    next.version().size(),
                    next.version().checksum().value(),
                    next.version().etag(),
                    progress.firstLoadId(),
                    progress.records(),
                    progress.lastRowLoadId(),
                    progress.isWhole() ? 1 : 0,
                    next.version().checksum().gapsAsText(),
                    tableName,
                    swap.location()));
            if (swap.seen() != null) {
                values.add(swap.seen().loadId());
            }
            (swap.seen() == null ? inserts : updates).add(values.toArray());
            if (progress.firstLoadId() != next.loadId()) {
                resumed.add(progress.firstLoadId(), next.loadId());
            }
        }
        resumed.execute();
        return IntStream.concat(Arrays.stream(inserts.execute()), Arrays.stream(updates.execute()))
                .allMatch(changed -> changed == 1);
    }

    private static LoadedFile read(ResultSet row) throws SQLException {
        return new LoadedFile(
                row.getLong(2),
                row.getLong(1),
                new FileVersion(row.getLong(3), Checksum.of(row.getLong(4), row.getString(10)), row.getString(5)),
                new LoadedFile.Progress(row.getLong(6), row.getLong(7), row.getLong(8), row.getInt(9) == 1));
    }
}
