package dev.penstock.store.history;

import dev.penstock.store.catalog.SqlBatch;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.definitions.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the load history, which has a line for every load and is keyed by table name. Lines are only
 * appended, though VACUUM erases the text of errors.
 */
public final class LoadHistory {
    private static final String ERROR_COLUMNS =
            "error, error_code, error_state, error_line, error_character, error_column";
    private static final String COLUMNS =
            ERROR_COLUMNS + ", id, table_name, pipe, location, status, size, checksum, checksum_gaps, etag,"
                    + " rows_parsed, rows_loaded, rows_rejected, error_limit, notes, arrived_at, finished_at";

    static final String REPLACED = "EXISTS (SELECT 1 FROM replaced_loads WHERE load_id = loads.id)";

    /** Concatenating '' to a column, here and below, makes the database use the index on location. */
    private static final String NO_LATER_LINE =
            "NOT EXISTS (SELECT 1 FROM loads later WHERE later.location = loads.location AND later.id > loads.id"
                    + " AND later.table_name || '' = loads.table_name";

    /** Whether a failure or a hold waits to be settled. A COPY sets no file aside, so there any later line settles it. */
    private static final String UNSETTLED = "CASE WHEN pipe IS NULL THEN " + NO_LATER_LINE + ") ELSE " + """
            EXISTS (SELECT 1 FROM set_aside WHERE set_aside.location = loads.location AND set_aside.pipe = loads.pipe
                AND reason || '' <> 'OLDER')
            AND NOT EXISTS (SELECT 1 FROM loads later WHERE later.location = loads.location AND later.id > loads.id
                AND later.pipe || '' = loads.pipe AND later.status IN ('LOAD_FAILED', 'HELD')) END""";

    private static final String STILL_SKIPPED = "EXISTS (SELECT 1 FROM skipped_files"
            + " WHERE skipped_files.table_name = loads.table_name AND skipped_files.location = loads.location) AND "
            + NO_LATER_LINE + " AND later.status = 'SKIPPED' AND later.error IS NULL)";

    /** See {@link HistoryLine#current}. A SKIPPED line with an error is of a pipe that has moved, and binds nothing. */
    static final String CURRENT = "CASE WHEN status IN ('LOAD_FAILED', 'HELD') THEN " + UNSETTLED
            + " WHEN status = 'SKIPPED' AND error IS NULL THEN " + STILL_SKIPPED + " ELSE NOT " + REPLACED + " END";

    static final String LINES = "SELECT " + COLUMNS + ", " + CURRENT + " AS is_current FROM loads WHERE ";

    /**
     * Whether a load into the generation that is its parameter may take this one's place. It may not if this one's rows are
     * in another table, which was renamed or can be undropped.
     */
    static final String REPLACEABLE = "NOT " + REPLACED
            + " AND NOT EXISTS (SELECT 1 FROM load_ranges WHERE load_id = loads.id AND load_ranges.generation + 0 <> ?"
            + " AND EXISTS (SELECT 1 FROM table_segments WHERE table_segments.generation = load_ranges.generation AND ended_version IS NULL AND retired_revision IS NULL))";

    private static final String ADDS_ROWS = "status IN ('LOADED', 'PARTIALLY_LOADED')";

    private LoadHistory() {}

    public static void append(Handle handle, QualifiedName table, @Nullable QualifiedName pipe, List<Load> loads) {
        SqlBatch lines = new SqlBatch(handle, "INSERT INTO loads (" + COLUMNS + ") VALUES (" + "?, ".repeat(21) + "?)");
        SqlBatch rejects = new SqlBatch(
                handle,
                "INSERT INTO rejected_rows (" + ERROR_COLUMNS + ", load_id, row_number, start_line, raw_text) VALUES ("
                        + "?, ".repeat(9) + "?)");
        String tableName = table.toString();
        String pipeName = pipe == null ? null : pipe.toString();
        long now = System.currentTimeMillis();
        for (Load load : loads) {
            add(
                    lines,
                    load.error(),
                    load.id(),
                    tableName,
                    pipeName,
                    load.location(),
                    load.status().name(),
                    load.version().size(),
                    load.version().checksum().value(),
                    load.version().checksum().gapsAsText(),
                    load.version().etag(),
                    load.rows().parsed(),
                    load.rows().loaded(),
                    load.rows().rejected(),
                    load.errorLimit(),
                    load.notes(),
                    load.arrived().toEpochMilli(),
                    now);
            load.rejected()
                    .forEach(row ->
                            add(rejects, row.error(), load.id(), row.rowNumber(), row.startLine(), row.rawText()));
        }
        lines.execute();
        rejects.execute();
        if (pipeName != null) {
            PipeTotals.add(handle, pipeName, loads, now);
        }
    }

    /** Notes, for each earlier load, the one that has taken its place. */
    public static void noteReplaced(Handle handle, Map<Long, Long> replacements) {
        SqlBatch rows = new SqlBatch(handle, "INSERT INTO replaced_loads (load_id, replaced_by) VALUES (?, ?)");
        replacements.forEach((old, replacement) -> rows.add(old, replacement));
        rows.execute();
        PipeTotals.subtract(handle, replacements.keySet());
    }

    /** The loads that have put rows of a file into the table, under any name, or into an emptied one of its name, and are not replaced. */
    public static List<Long> unreplaced(Handle handle, Table table, String location) {
        // The || '' and the + 0 disable indexes, so that SQLite looks up the file and does not scan the whole table's
        // history.
        return handle.select(
                        "SELECT id FROM loads WHERE location = ? AND " + ADDS_ROWS
                                + " AND (table_name || '' = ? OR EXISTS (SELECT 1 FROM load_ranges WHERE load_id = loads.id AND generation + 0 = ?)) AND "
                                + REPLACEABLE,
                        location,
                        table.name().toString(),
                        table.generation(),
                        table.generation())
                .mapTo(long.class)
                .list();
    }

    /** Gives a clone its own lines for its source's loads, under the new ids that the map gives, and with no pipe. */
    public static void copy(Handle handle, Map<Long, Long> newIds, QualifiedName clone, String note) {
        String kept = ERROR_COLUMNS
                + ", location, status, size, checksum, checksum_gaps, etag, rows_parsed, rows_loaded, rows_rejected, error_limit, arrived_at, finished_at";
        SqlBatch lines = new SqlBatch(
                handle,
                "INSERT INTO loads (id, table_name, notes, " + kept + ") SELECT ?, ?, ?, " + kept
                        + " FROM loads WHERE id = ?");
        newIds.forEach((old, id) -> lines.add(id, clone.toString(), note, old));
        lines.execute();
    }

    public static HistoryLine byId(Handle handle, long id) {
        return lines(handle, "id = ?", id).get(0);
    }

    static List<HistoryLine> ofFile(Handle handle, String location, int limit) {
        return lines(handle, "location = ? ORDER BY id DESC LIMIT ?", location, limit);
    }

    static Optional<HistoryLine> lastLoaded(Handle handle, QualifiedName pipe) {
        return lines(handle, "pipe = ? AND " + ADDS_ROWS + " ORDER BY id DESC LIMIT 1", pipe.toString()).stream()
                .findFirst();
    }

    public static List<HistoryLine> newest(Handle handle, HistoryFilter filter, long limit) {
        return new HistoryQuery(handle, filter).newest(limit);
    }

    static @Nullable LoadError error(ResultSet row) throws SQLException {
        String message = row.getString("error");
        return message == null
                ? null
                : new LoadError(
                        message,
                        row.getString("error_code"),
                        row.getString("error_state"),
                        row.getLong("error_line"),
                        row.getLong("error_character"),
                        row.getString("error_column"));
    }

    private static List<HistoryLine> lines(Handle handle, String condition, Object... arguments) {
        return handle.select(LINES + condition, arguments)
                .map((row, context) -> line(row))
                .list();
    }

    /** Adds a row to the batch: first the error's columns, then the others. */
    private static void add(SqlBatch batch, @Nullable LoadError error, @Nullable Object... others) {
        Stream<@Nullable Object> ofError = error == null
                ? Stream.of(null, null, null, 0L, 0L, null)
                : Stream.of(
                        error.message(),
                        error.code(),
                        error.sqlState(),
                        error.line(),
                        error.character(),
                        error.column());
        batch.add(Stream.concat(ofError, Stream.of(others)).toArray());
    }

    static HistoryLine line(ResultSet row) throws SQLException {
        LoadStatus status = LoadStatus.valueOf(row.getString("status"));
        boolean current = row.getBoolean("is_current");
        Load load = new Load(
                row.getLong("id"),
                row.getString("location"),
                status.addsRows() && !current ? LoadStatus.REPLACED : status,
                new FileVersion(
                        row.getLong("size"),
                        Checksum.of(row.getLong("checksum"), row.getString("checksum_gaps")),
                        row.getString("etag")),
                new RowCounts(row.getLong("rows_parsed"), row.getLong("rows_loaded"), row.getLong("rows_rejected")),
                row.getLong("error_limit"),
                error(row),
                row.getString("notes"),
                Instant.ofEpochMilli(row.getLong("arrived_at")),
                List.of());
        return new HistoryLine(
                row.getString("table_name"),
                row.getString("pipe"),
                load,
                Instant.ofEpochMilli(row.getLong("finished_at")),
                current);
    }
}
