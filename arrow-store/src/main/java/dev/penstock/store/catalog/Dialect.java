package dev.penstock.store.catalog;

import java.sql.SQLException;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.sqlite.SQLiteConnection;

/** All that differs between the catalog's databases. SQLite has one writer at a time, and so needs no row locks. */
public enum Dialect {
    SQLITE,
    POSTGRESQL;

    /** Epoch milliseconds on the database's clock, which all nodes share. */
    public String now() {
        return either(
                "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
                "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)");
    }

    /** The locking clause for a SELECT whose rows must not change before the transaction ends. */
    public String shareLock() {
        return either("", " FOR SHARE");
    }

    /** The locking clause for a SELECT that claims rows, skipping those that another node is claiming. */
    public String claimLock() {
        return either("", " FOR UPDATE SKIP LOCKED");
    }

    public static Dialect of(Handle handle) {
        try {
            return handle.getConnection().isWrapperFor(SQLiteConnection.class) ? SQLITE : POSTGRESQL;
        } catch (SQLException e) {
            throw new StoreException("The catalog cannot be read: " + e.getMessage(), e);
        }
    }

    /** Follows the columns of an INSERT that gives values for an identity column. */
    String withStatedIds() {
        return either("", " OVERRIDING SYSTEM VALUE");
    }

    /** The highest id that a table has ever given, or 0. */
    long lastId(Handle handle, String table) {
        return handle.select(
                        either(
                                "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?",
                                "SELECT coalesce(pg_sequence_last_value(CAST(pg_get_serial_sequence(?, 'id') AS regclass)), 0)"),
                        table)
                .mapTo(long.class)
                .one();
    }

    void setLastId(Handle handle, String table, long id) {
        if (this == SQLITE) {
            handle.execute("DELETE FROM sqlite_sequence WHERE name = ?", table);
            handle.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)", table, id);
        } else {
            handle.execute("SELECT setval(pg_get_serial_sequence(?, 'id'), ?)", table, Math.max(1, id));
        }
    }

    Map<String, String> migrationPlaceholders() {
        return Map.of(
                "key",
                either("INTEGER PRIMARY KEY", "BIGINT PRIMARY KEY"),
                "identity",
                either("INTEGER PRIMARY KEY AUTOINCREMENT", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY"),
                "bytes",
                either("BLOB", "BYTEA"),
                "clustered",
                either("WITHOUT ROWID", ""),
                "json",
                // PostgreSQL refuses JSON with an escaped NUL, which a comment may hold.
                either("body", "CAST(replace(body, chr(92) || 'u0000', chr(92) || 'u0001') AS json)"),
                "random",
                either("lower(hex(randomblob(16)))", "replace(gen_random_uuid()::text, '-', '')"));
    }

    private String either(String sqlite, String postgresql) {
        return this == SQLITE ? sqlite : postgresql;
    }
}
