package dev.penstock.store.history;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The record of which content of each file a table has loaded. A file loads once because of a compare-and-set on it.
 *
 * <p>A line has a table's name and a generation. The lines of a table's own generation say which files it holds, and
 * are copied when it is renamed. All lines of a name say which files a table of that name has ever loaded.
 */
public final class LoadedFiles {
    private static final String COLUMNS =
            "generation, load_id, size, checksum, etag, first_load_id, record_count, last_row_load_id, is_whole,"
                    + " checksum_gaps, table_name, location";

    /** Deletes a name's lines of other generations, except those of tables that UNDROP can bring back. */
    private static final String DELETE_OF_OTHERS = "DELETE FROM loaded_files WHERE table_name = ? AND generation <> ?"
            + " AND NOT EXISTS (SELECT 1 FROM dropped_objects WHERE dropped_objects.generation = loaded_files.generation)";

    /** New content for a location, and what its record held before the file was read. */
    public record Swap(String location, @Nullable LoadedFile seen, LoadedFile next) {}

    private final Catalog catalog;

    public LoadedFiles(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Those of the locations that a table of this name has ever loaded, each with its last content. */
    public Map<String, LoadedFile> find(QualifiedName table, List<String> locations) {
        Map<String, LoadedFile> latest = new HashMap<>();
        return catalog.read(handle -> {
            forEach(handle, table, locations, (location, file) -> latest.merge(location, file, LoadedFile::later));
            return latest;
        });
    }

    /** How many files were loaded under the table's name that the table does not hold, or holds only in an earlier version. */
    public long countLacking(Table table) {
        return catalog.read(handle -> handle.select("""
          SELECT count(DISTINCT location) FROM loaded_files other WHERE table_name = ? AND NOT EXISTS (
              SELECT 1 FROM loaded_files own WHERE own.table_name = other.table_name AND own.location = other.location
                  AND own.generation = ? AND own.is_whole = 1
                  AND (own.load_id >= other.load_id OR (own.size = other.size AND own.checksum = other.checksum)))""", table.name().toString(), table.generation())
                .mapTo(long.class)
                .one());
    }

    /** Visits the lines that a name has for the locations. A location has several if several tables of that name loaded it. */
    public static void forEach(
            Handle handle, QualifiedName table, List<String> locations, BiConsumer<String, LoadedFile> visitor) {
        new Lookup(
                        handle,
                        "SELECT " + COLUMNS + " FROM loaded_files WHERE table_name = ? AND location IN (<keys>)",
                        table.toString())
                .select(locations, row -> visitor.accept(row.getString(12), read(row)));
    }

    /** By location, the files that one generation of a table was given. */
    public static Map<String, LoadedFile> ofGeneration(Handle handle, QualifiedName table, long generation) {
        return handle.select(
                        "SELECT " + COLUMNS + " FROM loaded_files WHERE table_name = ? AND generation = ?",
                        table.toString(),
                        generation)
                .map((row, context) -> Map.entry(row.getString(12), read(row)))
                .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
    }

    /** Lets a table's record of the files that it holds follow it to a new name. The old name keeps its lines. */
    public static void copyToName(Handle handle, Table table, QualifiedName name) {
        // Any lines that are there are from when the table last had that name.
        handle.execute(
                "DELETE FROM loaded_files WHERE table_name = ? AND generation = ?",
                name.toString(),
                table.generation());
        handle.execute(
                "INSERT INTO loaded_files (" + COLUMNS + ") SELECT " + COLUMNS.replace("table_name", "?")
                        + " FROM loaded_files WHERE table_name = ? AND generation = ?",
                name.toString(),
                table.name().toString(),
                table.generation());
    }

    /** Deletes the lines that earlier tables of this name have for files which the table has loaded since. */
    public static void forgetSuperseded(Handle handle, Table table) {
        handle.execute(
                DELETE_OF_OTHERS
                        + " AND EXISTS (SELECT 1 FROM loaded_files own WHERE own.table_name = loaded_files.table_name"
                        + " AND own.location = loaded_files.location AND own.generation = ? AND own.load_id > loaded_files.load_id)",
                table.name().toString(),
                table.generation(),
                table.generation());
    }

    /** The load that read a file from its start and those that resumed it, less any whose rows are replaced or in another table. */
    public static List<Long> loadsOf(Handle handle, LoadedFile file) {
        long first = file.progress().firstLoadId();
        return handle.select(
                        "SELECT id FROM loads WHERE id IN (SELECT load_id FROM resumed_loads WHERE first_load_id = ? UNION ALL SELECT ?) AND "
                                + LoadHistory.REPLACEABLE,
                        first,
                        first,
                        file.generation())
                .mapTo(long.class)
                .list();
    }

    /** False if any record is no longer as it was seen, in which case the transaction must not commit. */
    public static boolean compareAndSet(Handle handle, QualifiedName table, List<Swap> swaps) {
        SqlBatch inserts = new SqlBatch(
                handle,
                "INSERT INTO loaded_files (" + COLUMNS + ") VALUES (" + "?, ".repeat(11) + "?) ON CONFLICT DO NOTHING");
        SqlBatch updates = new SqlBatch(handle, """
                UPDATE loaded_files SET generation = ?, load_id = ?, size = ?, checksum = ?, etag = ?, first_load_id = ?,
                    record_count = ?, last_row_load_id = ?, is_whole = ?, checksum_gaps = ?
                WHERE table_name = ? AND location = ? AND load_id = ? AND generation = ?""");
        SqlBatch superseded = new SqlBatch(handle, DELETE_OF_OTHERS + " AND location = ?");
        SqlBatch resumed = new SqlBatch(
                handle,
                "INSERT INTO resumed_loads (first_load_id, load_id, record_count) VALUES (?, ?, ?) ON CONFLICT DO NOTHING");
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
            LoadedFile seen = swap.seen();
            if (seen != null && seen.generation() == next.generation()) {
                values.addAll(List.of(seen.loadId(), seen.generation()));
                updates.add(values.toArray());
            } else {
                inserts.add(values.toArray());
                if (seen != null) {
                    superseded.add(tableName, next.generation(), swap.location());
                }
            }
            if (progress.firstLoadId() != next.loadId()) {
                resumed.add(progress.firstLoadId(), next.loadId(), progress.records());
            }
        }
        resumed.execute();
        superseded.execute();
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
