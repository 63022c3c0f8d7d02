package dev.penstock.store.history;

import dev.penstock.store.catalog.Batch;
import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.leases.Lease;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Every load ever made, keyed by table name. Lines are only appended, though VACUUM erases errors' text. */
public final class LoadHistory {
    private static final String ERROR_COLUMNS =
            "error, error_code, error_state, error_line, error_character, error_column";
    private static final String COLUMNS =
            ERROR_COLUMNS + ", id, table_name, pipe, location, status, size, checksum, etag,"
                    + " rows_parsed, rows_loaded, rows_rejected, error_limit, notes, arrived_at, finished_at";

    private static final String REPLACED = "EXISTS (SELECT 1 FROM replaced_loads WHERE load_id = loads.id)";
    private static final String LINES = "SELECT " + COLUMNS + ", " + REPLACED + " AS replaced FROM loads WHERE ";
    private static final String ADDS_ROWS = "status IN ('LOADED', 'PARTIALLY_LOADED')";

    private LoadHistory() {}

    public static void append(Handle handle, QualifiedName table, @Nullable QualifiedName pipe, List<Load> loads) {
        Batch lines = new Batch(handle, "INSERT INTO loads (" + COLUMNS + ") VALUES (" + "?, ".repeat(20) + "?)");
        Batch rejects = new Batch(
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
                    load.version().checksum(),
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
    }

    /** Notes, for each earlier load, the one that has taken its place. */
    public static void noteReplaced(Handle handle, Map<Long, Long> replacements) {
        Batch rows = new Batch(handle, "INSERT INTO replaced_loads (load_id, replaced_by) VALUES (?, ?)");
        replacements.forEach((old, replacement) -> rows.add(old, replacement));
        rows.execute();
    }

    /** The loads that have put rows of a file into a table of this name, and are not replaced. */
    public static List<Long> unreplaced(Handle handle, QualifiedName table, String location) {
        // The concatenation keeps SQLite from going through the whole table's history in place of the file's.
        return handle.select(
                        "SELECT id FROM loads WHERE location = ? AND table_name || '' = ? AND " + ADDS_ROWS
                                + " AND NOT EXISTS (SELECT 1 FROM replaced_loads WHERE load_id = loads.id)",
                        location,
                        table.toString())
                .mapTo(long.class)
                .list();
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

    /** Notes which statement a lease's loads belong to. */
    public static void noteCopyJob(Handle handle, String queryId, QualifiedName table, Lease lease) {
        handle.execute(
                "INSERT INTO copy_jobs (query_id, table_name, lease_id) VALUES (?, ?, ?)",
                queryId,
                table.toString(),
                lease.id());
    }

    public static List<HistoryLine> newest(Handle handle, HistoryFilter filter, long limit) {
        return first(handle, filter, "id DESC", limit);
    }

    static List<HistoryLine> first(Handle handle, HistoryFilter filter, String order, long limit) {
        Query query = handle.createQuery(LINES
                + (filter.table() == null ? ":table = ''" : "table_name = :table")
                + (filter.pipe() == null ? " AND :pipe = ''" : " AND pipe = :pipe")
                + statusCondition(filter.status())
                + filter.locations().andCondition(index -> ":pattern" + index)
                + " AND id BETWEEN :first AND :last AND finished_at BETWEEN :from AND :until ORDER BY " + order
                + " LIMIT :limit");
        List<String> patterns = filter.locations().patterns();
        for (int index = 0; index < patterns.size(); index++) {
            query.bind("pattern" + index, patterns.get(index));
        }
        return query.bind("table", Objects.toString(filter.table(), ""))
                .bind("pipe", Objects.toString(filter.pipe(), ""))
                .bind("first", filter.firstId())
                .bind("last", filter.lastId())
                .bind("from", filter.finishedFrom().toEpochMilli())
                .bind("until", filter.finishedUntil().toEpochMilli())
                .bind("limit", limit)
                .map((row, context) -> line(row))
                .list();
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

    private static String statusCondition(@Nullable LoadStatus status) {
        if (status == null) {
            return "";
        }
        return status == LoadStatus.REPLACED
                ? " AND " + REPLACED
                : " AND status = '" + status + "' AND NOT " + REPLACED;
    }

    private static List<HistoryLine> lines(Handle handle, String condition, Object... arguments) {
        return handle.select(LINES + condition, arguments)
                .map((row, context) -> line(row))
                .list();
    }

    /** Adds a row of the error's columns, then the others. */
    private static void add(Batch batch, @Nullable LoadError error, @Nullable Object... others) {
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

    private static HistoryLine line(ResultSet row) throws SQLException {
        Load load = new Load(
                row.getLong("id"),
                row.getString("location"),
                row.getBoolean("replaced") ? LoadStatus.REPLACED : LoadStatus.valueOf(row.getString("status")),
                new FileVersion(row.getLong("size"), row.getLong("checksum"), row.getString("etag")),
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
                Instant.ofEpochMilli(row.getLong("finished_at")));
    }
}
