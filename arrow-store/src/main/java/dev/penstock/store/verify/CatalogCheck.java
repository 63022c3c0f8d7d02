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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Checks the catalog's records of one table against each other: segments, row ids, the past, and the history. It takes the history
 * a page at a time, so memory does not grow with it.
 */
record CatalogCheck(Handle handle, Table table, Consumer<String> problems) {
    static final String RESTORE = " Restore the data folder from a backup.";
    private static final int LOADS_PER_PAGE = 5000;

    /** A load, and how many of its rows the table should have. */
    private record Due(long loadId, String location, long rows) {}

    void check() {
        checkSegments();
        checkPast();
        checkLoads();
        checkRowsHaveHistory();
        checkLoadedFiles();
    }

    private void checkSegments() {
        long rows = 0;
        for (TableSegment segment : SegmentCatalog.live(handle, table)) {
            rows += segment.rows();
            checkLineage(segment);
        }
        long committed = TableVersion.of(handle, table.id()).rows();
        if (rows != committed) {
            problem("the segments have " + rows + " rows, where its commits add up to " + committed + ".");
        }
    }

    private void checkLineage(TableSegment segment) {
        if (RowLineage.read(handle, segment).stream()
                        .mapToLong(LineageRun::rows)
                        .sum()
                != segment.file().rows()) {
            problem("the catalog does not give each row of segment "
                    + segment.file().key() + " exactly one id.");
        }
    }

    /** Time travel and streams need the change that made each kept version, and the rows that it removed. */
    private void checkPast() {
        SegmentCatalog.ended(handle, table).forEach(this::checkLineage);
        TableVersion versions = TableVersion.of(handle, table.id());
        long changes = handle.select(
                        "SELECT count(*) FROM table_changes WHERE table_id = ? AND version > ?",
                        table.id(),
                        versions.oldest())
                .mapTo(long.class)
                .one();
        if (changes != versions.current() - versions.oldest()) {
            problem("the catalog records " + changes + " of the " + (versions.current() - versions.oldest())
                    + " changes that are kept.");
        }
        handle.select(
                        "SELECT holder FROM version_holds WHERE table_id = ? AND version < ?",
                        table.id(),
                        versions.oldest())
                .mapTo(String.class)
                .forEach(holder -> problem("the version that is held for " + holder + " is no longer kept."));
        // A segment's last change added rows, removed some, or ended it in a TRUNCATE.
        handle.select("""
          SELECT path FROM table_segments WHERE table_id = ? AND changed_version > ? AND retired_revision IS NULL
              AND changed_version > max_version AND (ended_version IS NULL OR deleted_count = row_count)
              AND NOT EXISTS (SELECT 1 FROM removed_rows WHERE segment_id = id AND version = changed_version)""", table.id(), versions.oldest())
                .mapTo(String.class)
                .forEach(path ->
                        problem("the catalog does not say which rows were last removed from segment " + path + "."));
    }

    /** A table that was renamed has loads under other names, so they are found by its generation. */
    private void checkLoads() {
        List<Due> page = new ArrayList<>();
        handle.createQuery("""
          SELECT id, location,
              CASE WHEN id >= :first AND status IN ('LOADED', 'PARTIALLY_LOADED')
                      AND NOT EXISTS (SELECT 1 FROM replaced_loads WHERE load_id = loads.id)
                  THEN rows_loaded - coalesce((SELECT row_count + superseded_count FROM deleted_rows WHERE load_id = loads.id), 0)
                  ELSE 0 END
          FROM loads WHERE id IN (
              SELECT load_id FROM load_ranges WHERE generation = :generation
              UNION ALL SELECT load_id FROM loaded_files WHERE table_name = :table AND generation = :generation)
          ORDER BY id""")
                .bind("first", Leases.firstLoadId(handle, table))
                .bind("generation", table.generation())
                .bind("table", table.name().toString())
                .setFetchSize(LOADS_PER_PAGE)
                .map((row, context) -> new Due(row.getLong(1), row.getString(2), row.getLong(3)))
                .forEach(due -> {
                    page.add(due);
                    if (page.size() == LOADS_PER_PAGE) {
                        checkRowsOf(page);
                        page.clear();
                    }
                });
        checkRowsOf(page);
    }

    private void checkRowsOf(List<Due> page) {
        Map<Long, Long> found = LoadRanges.find(
                        handle, table, page.stream().map(Due::loadId).toList())
                .stream()
                .collect(
                        Collectors.toMap(LoadRanges.LoadedRows::loadId, LoadRanges.LoadedRows::visibleRows, Long::sum));
        for (Due due : page) {
            long rows = found.getOrDefault(due.loadId(), 0L);
            if (rows != due.rows()) {
                problem("rows from " + due.location() + " number " + rows + ", where the history says " + due.rows()
                        + ".");
            }
        }
    }

    private void checkRowsHaveHistory() {
        report("""
            SELECT sum(row_count) FROM load_ranges
            WHERE generation = :generation AND NOT EXISTS (SELECT 1 FROM loads WHERE loads.id = load_id)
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
