package dev.penstock.store.maintenance;

import dev.penstock.store.catalog.Catalog;
import dev.penstock.store.catalog.Lookup;
import dev.penstock.store.definitions.DefinitionStore;
import dev.penstock.store.definitions.Table;
import dev.penstock.store.retention.DroppedObjects;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/** Removes what the catalog still records of dropped tables and of emptied generations, once they have no segment left. */
record EndedTables(Catalog catalog, DefinitionStore definitions) {
    private static final int RANGES_PER_WRITE = 20_000;

    void forget() {
        forget(
                List.of("table_versions", "reader_revisions", "version_holds", "table_changes"),
                "table_id",
                ended(Table::id, "table_id", handle -> ids(handle, "SELECT table_id FROM table_versions")));
        forget(
                List.of("first_leases"),
                "generation",
                ended(Table::generation, "generation", handle -> ids(handle, "SELECT generation FROM first_leases")));
        for (long generation : ended(Table::generation, "generation", EndedTables::generationsWithRanges)) {
            int deleted;
            do {
                deleted = catalog.write(handle -> handle.execute("""
                        DELETE FROM load_ranges WHERE generation = ? AND first_row_id IN (
                            SELECT first_row_id FROM load_ranges WHERE generation = ? LIMIT ?)""", generation, generation, RANGES_PER_WRITE));
            } while (deleted == RANGES_PER_WRITE);
        }
    }

    /** Those of the recorded ids that belong to no table that exists or can be undropped, and to no segment. */
    private List<Long> ended(Function<Table, Long> idOf, String column, Function<Handle, List<Long>> recorded) {
        return catalog.read(handle -> {
            Set<Long> ids = new HashSet<>(recorded.apply(handle));
            definitions.current(handle).all(Table.class).forEach(table -> ids.remove(idOf.apply(table)));
            if (!ids.isEmpty()) {
                DroppedObjects.tables(handle).forEach(table -> ids.remove(idOf.apply(table)));
            }
            new Lookup(handle, "SELECT DISTINCT " + column + " FROM table_segments WHERE " + column + " IN (<keys>)")
                    .select(List.copyOf(ids), row -> ids.remove(row.getLong(1)));
            return List.copyOf(ids);
        });
    }

    private void forget(List<String> tables, String column, List<Long> ids) {
        if (!ids.isEmpty()) {
            catalog.write(handle -> tables.stream()
                    .mapToInt(table -> new Lookup(handle, "DELETE FROM " + table + " WHERE " + column + " IN (<keys>)")
                            .update(ids))
                    .sum());
        }
    }

    /** Steps through the index from one generation to the next, where DISTINCT would read every range. */
    private static List<Long> generationsWithRanges(Handle handle) {
        return ids(handle, """
                WITH RECURSIVE steps (found) AS (
                    SELECT min(generation) FROM load_ranges
                    UNION ALL SELECT (SELECT min(generation) FROM load_ranges WHERE generation > found) FROM steps WHERE found IS NOT NULL)
                SELECT found FROM steps WHERE found IS NOT NULL""");
    }

    private static List<Long> ids(Handle handle, String query) {
        return handle.select(query).mapTo(long.class).list();
    }
}
