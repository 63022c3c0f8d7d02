package dev.penstock.store.verify;

import dev.penstock.store.definitions.Table;
import dev.penstock.store.leases.Lease;
import dev.penstock.store.leases.Leases;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/**
 * Holds the catalog's accounts of one table against each other: segments, the runs of rows in them, and the history.
 * The database does the counting, so memory does not grow with the history.
 */
record Ledger(Handle handle, Table table, Consumer<String> faults) {
    static final String RESTORE = " Restore the data folder from a backup.";
    private static final String LIVE = "segments.generation = :generation AND segments.retired_at IS NULL";

    void check() {
        checkRuns();
        checkLoads();
        checkRowsHaveHistory();
        checkLoadedFiles();
    }

    /** Runs tile a segment if the first starts at 0, and each ends where the next one, or the segment, does. */
    private void checkRuns() {
        report(
                """
                SELECT DISTINCT path FROM (
                    SELECT path, segments.row_count AS total, first_row, first_row + row_runs.row_count AS end_row,
                        lead(first_row) OVER in_order AS next_row, row_number() OVER in_order AS place
                    FROM segments LEFT JOIN row_runs ON segment_id = segments.id WHERE %s
                    WINDOW in_order AS (PARTITION BY segments.id ORDER BY first_row)) runs
                WHERE first_row IS NULL OR (place = 1 AND first_row <> 0) OR end_row <> coalesce(next_row, total)""".formatted(LIVE),
                row -> "the catalog does not give each row of segment " + row.getString(1) + " to exactly one load."
                        + RESTORE);
    }

    /** A load's rows are due unless it was replaced, or went into a table that has since been emptied or replaced. */
    private void checkLoads() {
        report(
                """
                SELECT location, due, found FROM (
                    SELECT location,
                        CASE WHEN loads.id >= %d AND status IN ('LOADED', 'PARTIALLY_LOADED')
                                AND NOT EXISTS (SELECT 1 FROM replaced_loads WHERE load_id = loads.id)
                            THEN rows_loaded - coalesce((SELECT row_count FROM deleted_rows WHERE load_id = loads.id), 0)
                            ELSE 0 END AS due,
                        (SELECT coalesce(sum(row_runs.row_count), 0) FROM row_runs JOIN segments ON segments.id = segment_id
                            WHERE load_id = loads.id AND %s) AS found
                    FROM loads WHERE table_name = :table) counts
                WHERE due <> found""".formatted(Leases.firstLoadId(handle, table), LIVE),
                row -> "rows from " + row.getString(1) + " number " + row.getLong(3) + ", where the history says "
                        + row.getLong(2)
                        + "." + RESTORE);
    }

    /** Rows that a statement inserted have no line in the history: they stand as the first and only load of their lease. */
    private void checkRowsHaveHistory() {
        report(
                """
                SELECT path, sum(row_runs.row_count) FROM segments JOIN row_runs ON segment_id = segments.id
                WHERE %1$s AND NOT EXISTS (SELECT 1 FROM loads WHERE loads.id = load_id AND table_name = :table)
                    AND (load_id %% %2$d <> 0 OR EXISTS (SELECT 1 FROM loads WHERE loads.id BETWEEN load_id AND load_id + %2$d - 1))
                GROUP BY path""".formatted(LIVE, Lease.CAPACITY),
                row -> "the history does not say where " + row.getLong(2) + " of the rows of segment "
                        + row.getString(1) + " came from." + RESTORE);
    }

    /** This record is what keeps a file from loading twice. */
    private void checkLoadedFiles() {
        String withoutLoad = """
                SELECT location FROM loaded_files
                WHERE table_name = :table AND NOT EXISTS (SELECT 1 FROM loads WHERE loads.id = load_id)""";
        report(withoutLoad, row -> row.getString(1) + " counts as loaded, but the history lacks its load." + RESTORE);
        report(
                """
                SELECT DISTINCT location FROM loads
                WHERE table_name = :table AND status IN ('LOADED', 'PARTIALLY_LOADED') AND NOT EXISTS (
                    SELECT 1 FROM loaded_files WHERE loaded_files.table_name = :table AND loaded_files.location = loads.location)""",
                row -> row.getString(1) + " was loaded but does not count as such, so it could load twice." + RESTORE);
    }

    private void report(String query, Wording wording) {
        handle.createQuery(query)
                .bind("table", table.name().toString())
                .bind("generation", table.generation())
                .setFetchSize(1000)
                .map((row, context) -> "In table " + table.name() + ", " + wording.of(row))
                .forEach(faults);
    }

    @FunctionalInterface
    private interface Wording {
        String of(ResultSet row) throws SQLException;
    }
}
