package dev.penstock.store.verify;

import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Leases;
import dev.penstock.store.segments.LineageRun;
import dev.penstock.store.versions.LoadRanges;
import dev.penstock.store.versions.RowLineage;
import dev.penstock.store.versions.SegmentCatalog;
import dev.penstock.store.versions.TableSegment;
import dev.penstock.store.versions.TableVersion;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Checks the catalog's records of one table against each other: segments, row ids, and the history. It takes the history
 * a page at a time, so memory does not grow with it.
 */
record CatalogCheck(Handle handle, Table table, Consumer<String> problems) {
    static final String RESTORE = " Restore the data folder from a backup.";
    private static final int LOADS_PER_PAGE = 5000;

    /** A load, and how many of its rows the table should have. */
    private record Due(long loadId, String location, long rows) {}

    void check() {
        checkSegments();
        checkLoads();
        checkRowsHaveHistory();
        checkLoadedFiles();
    }

    private void checkSegments() {
        long rows = 0;
        for (TableSegment segment : SegmentCatalog.live(handle, table)) {
            rows += segment.rows();
            if (RowLineage.read(handle, segment).stream()
                            .mapToLong(LineageRun::rows)
                            .sum()
                    != segment.file().rows()) {
                problem("the catalog does not give each row of segment "
                        + segment.file().key() + " exactly one id.");
            }
        }
        long committed = TableVersion.of(handle, table.id()).rows();
        if (rows != committed) {
            problem("the segments have " + rows + " rows, where its commits add up to " + committed + ".");
        }
    }

    private void checkLoads() {
        long firstLoadId = Leases.firstLoadId(handle, table);
        for (List<Due> page = loadsAfter(-1, firstLoadId);
                !page.isEmpty();
                page = loadsAfter(page.get(page.size() - 1).loadId(), firstLoadId)) {
            Map<Long, Long> found = LoadRanges.find(
                            handle, table, page.stream().map(Due::loadId).toList())
                    .stream()
                    .collect(Collectors.toMap(
                            LoadRanges.LoadedRows::loadId, LoadRanges.LoadedRows::visibleRows, Long::sum));
            for (Due due : page) {
                long rows = found.getOrDefault(due.loadId(), 0L);
                if (rows != due.rows()) {
                    problem("rows from " + due.location() + " number " + rows + ", where the history says " + due.rows()
                            + ".");
                }
            }
        }
    }

    /** A load's rows are due unless it was replaced, or went into a table that has since been emptied or replaced. */
    private List<Due> loadsAfter(long loadId, long firstLoadId) {
        return handle.select("""
            SELECT id, location,
                CASE WHEN id >= ? AND status IN ('LOADED', 'PARTIALLY_LOADED')
                        AND NOT EXISTS (SELECT 1 FROM replaced_loads WHERE load_id = loads.id)
                    THEN rows_loaded - coalesce((SELECT row_count + superseded_count FROM deleted_rows WHERE load_id = loads.id), 0)
                    ELSE 0 END
            FROM loads WHERE table_name = ? AND id > ? ORDER BY id LIMIT ?""", firstLoadId, table.name().toString(), loadId, LOADS_PER_PAGE)
                .map((row, context) -> new Due(row.getLong(1), row.getString(2), row.getLong(3)))
                .list();
    }

    private void checkRowsHaveHistory() {
        report("""
            SELECT sum(row_count) FROM load_ranges
            WHERE generation = :generation AND NOT EXISTS (SELECT 1 FROM loads WHERE loads.id = load_id AND table_name = :table)
            GROUP BY load_id""", row -> "the history does not say where " + row.getLong(1) + " of the rows came from.");
    }

    /** This record is what keeps a file from loading twice. */
    private void checkLoadedFiles() {
        String withoutLoad = """
                SELECT location FROM loaded_files
                WHERE table_name = :table AND NOT EXISTS (SELECT 1 FROM loads WHERE loads.id = load_id)""";
        report(withoutLoad, row -> row.getString(1) + " counts as loaded, but the history lacks its load.");
        report("""
                SELECT DISTINCT location FROM loads
                WHERE table_name = :table AND status IN ('LOADED', 'PARTIALLY_LOADED') AND NOT EXISTS (
                    SELECT 1 FROM loaded_files WHERE loaded_files.table_name = :table AND loaded_files.location = loads.location)""", row -> row.getString(1) + " was loaded but does not count as such, so it could load twice.");
    }

    private void report(String query, Wording wording) {
        handle.createQuery(query)
                .bind("table", table.name().toString())
                .bind("generation", table.generation())
                .setFetchSize(1000)
                .map((row, context) -> wording.of(row))
                .forEach(this::problem);
    }

    private void problem(String description) {
        problems.accept("In table " + table.name() + ", " + description + RESTORE);
    }

    @FunctionalInterface
    private interface Wording {
        String of(ResultSet row) throws SQLException;
    }
}
