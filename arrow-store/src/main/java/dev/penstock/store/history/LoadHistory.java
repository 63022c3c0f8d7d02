package dev.penstock.store.history;

import dev.penstock.store.definitions.QualifiedName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Every load ever made, keyed by table name. Lines are only appended. */
public final class LoadHistory {
    private static final String COLUMNS = """
            id, table_name, pipe, location, status, size, checksum, etag, rows_parsed, rows_loaded, rows_rejected,
            error, error_code, error_state, error_line, error_character, error_column, notes, arrived_at, finished_at""";

    /** A load, and the earlier one whose rows it takes the place of. */
    public record Entry(Load load, @Nullable Long replaces) {}

    private LoadHistory() {}

    public static void append(Handle handle, QualifiedName table, @Nullable QualifiedName pipe, List<Entry> entries) {
        PreparedBatch lines =
                handle.prepareBatch("INSERT INTO loads (" + COLUMNS + ", replaces) VALUES (" + "?, ".repeat(20) + "?)");
        String tableName = table.toString();
        String pipeName = pipe == null ? null : pipe.toString();
        long now = System.currentTimeMillis();
        for (Entry entry : entries) {
            Load load = entry.load();
            LoadError error = load.error();
            lines.add(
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
                    error == null ? null : error.message(),
                    error == null ? null : error.code(),
                    error == null ? null : error.sqlState(),
                    error == null ? 0 : error.line(),
                    error == null ? 0 : error.character(),
                    error == null ? null : error.column(),
                    load.notes(),
                    load.arrived().toEpochMilli(),
                    now,
                    entry.replaces());
        }
        lines.execute();
    }

    /** The newest lines, of all tables and pipes unless one is named. */
    public static List<HistoryLine> newest(
            Handle handle, @Nullable QualifiedName table, @Nullable QualifiedName pipe, long limit) {
        String filter = pipe != null ? "pipe = :name" : table != null ? "table_name = :name" : ":name = ''";
        return handle.createQuery("SELECT " + COLUMNS
                        + ", EXISTS (SELECT 1 FROM loads later WHERE later.replaces = loads.id) AS replaced"
                        + " FROM loads WHERE " + filter + " ORDER BY id DESC LIMIT :limit")
                .bind("name", Objects.toString(pipe != null ? pipe : table, ""))
                .bind("limit", limit)
                .map((row, context) -> line(row))
                .list();
    }

    private static HistoryLine line(ResultSet row) throws SQLException {
        String message = row.getString("error");
        LoadError error = message == null
                ? null
                : new LoadError(
                        message,
                        row.getString("error_code"),
                        row.getString("error_state"),
                        row.getLong("error_line"),
                        row.getLong("error_character"),
                        row.getString("error_column"));
        Load load = new Load(
                row.getLong("id"),
                row.getString("location"),
                row.getBoolean("replaced") ? LoadStatus.REPLACED : LoadStatus.valueOf(row.getString("status")),
                new FileVersion(row.getLong("size"), row.getLong("checksum"), row.getString("etag")),
                new RowCounts(row.getLong("rows_parsed"), row.getLong("rows_loaded"), row.getLong("rows_rejected")),
                error,
                row.getString("notes"),
                Instant.ofEpochMilli(row.getLong("arrived_at")));
        return new HistoryLine(
                row.getString("table_name"),
                row.getString("pipe"),
                load,
                Instant.ofEpochMilli(row.getLong("finished_at")));
    }
}
