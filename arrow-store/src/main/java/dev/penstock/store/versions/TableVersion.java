package dev.penstock.store.versions;

import dev.penstock.store.catalog.ConflictException;
import dev.penstock.store.catalog.StoreException;
import dev.penstock.store.definitions.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/**
 * The counters of one table, as its line in {@code table_versions} has them.
 *
 * @param revision rises with the version, and also when a hold moves; see {@link ReaderPins}
 * @param oldest the lowest version that can still be read
 * @param rowsChanged the last version that added or removed rows
 * @param rewritten the last version that an UPDATE, DELETE or MERGE made
 * @param hasInsertedRows whether rows that come from no file were added since the table was last emptied
 */
public record TableVersion(
        long tableId,
        long current,
        long revision,
        long oldest,
        long rowsChanged,
        long rewritten,
        long nextRowId,
        long rows,
        boolean hasInsertedRows) {
    private static final String COLUMNS =
            "table_id, version, revision, coalesce(held_version, version), rows_changed_version, rewritten_version, next_row_id, row_count, has_inserted_rows";

    /** A table that has never been changed is empty, at version 0. */
    public static TableVersion of(Handle handle, long tableId) {
        return handle.select("SELECT " + COLUMNS + " FROM table_versions WHERE table_id = ?", tableId)
                .map((row, context) -> read(row))
                .findOne()
                .orElse(initial(tableId));
    }

    public static TableVersion initial(long tableId) {
        return new TableVersion(tableId, 0, 0, 0, 0, 0, 0, 0, false);
    }

    /** Those of all tables that have ever been changed, by table id. */
    public static Map<Long, TableVersion> ofAll(Handle handle) {
        return handle.select("SELECT " + COLUMNS + " FROM table_versions")
                .map((row, context) -> read(row))
                .collectToMap(TableVersion::tableId, version -> version);
    }

    /**
     * Raises the revision by one and the version by the given step. The line stays locked until the transaction ends,
     * which is what puts a table's versions in commit order on every node.
     */
    static TableVersion advance(Handle handle, long tableId, int step) {
        return handle.select("""
                INSERT INTO table_versions (table_id, version, revision, rows_changed_version, next_row_id, row_count, has_inserted_rows)
                        VALUES (?, ?, 1, 0, 0, 0, 0) ON CONFLICT (table_id) DO UPDATE
                SET version = table_versions.version + excluded.version, revision = table_versions.revision + 1
                RETURNING\s""" + COLUMNS, tableId, step)
                .map((row, context) -> read(row))
                .one();
    }

    /** Keeps all other commits to the table waiting until the transaction ends. */
    public static void lock(Handle handle, long tableId) {
        advance(handle, tableId, 0);
    }

    /** Whether any version before the current one is kept. */
    boolean keepsPast() {
        return oldest < current;
    }

    /** Rejects a commit that would replace all of the table's rows if any changed after the version that it saw. */
    public void requireUnchangedSince(long version, Table table) {
        ConflictException.require(
                rowsChanged <= version,
                "The rows of " + table.name()
                        + " changed while the statement ran, and replacing them could lose some. Run it again.");
    }

    public void requireKept(long version, String table) {
        if (version < oldest || version > current) {
            throw new StoreException("Table " + table + " has no version " + version + ". It keeps those from " + oldest
                    + " to " + current + ".");
        }
    }

    private static TableVersion read(ResultSet row) throws SQLException {
        return new TableVersion(
                row.getLong(1),
                row.getLong(2),
                row.getLong(3),
                row.getLong(4),
                row.getLong(5),
                row.getLong(6),
                row.getLong(7),
                row.getLong(8),
                row.getInt(9) == 1);
    }
}
