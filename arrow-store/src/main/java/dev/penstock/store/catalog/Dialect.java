package dev.penstock.store.catalog;

import java.util.Map;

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

    /** Ends a SELECT whose rows must not change before the transaction ends. */
    public String shareLock() {
        return either("", " FOR SHARE");
    }

    /** Ends a SELECT that takes rows which no other node is taking. */
    public String claimLock() {
        return either("", " FOR UPDATE SKIP LOCKED");
    }

    Map<String, String> migrationPlaceholders() {
        return Map.of(
                "key", either("INTEGER PRIMARY KEY", "BIGINT PRIMARY KEY"),
                "identity",
                        either("INTEGER PRIMARY KEY AUTOINCREMENT", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY"),
                "bytes", either("BLOB", "BYTEA"),
                "clustered", either("WITHOUT ROWID", ""));
    }

    private String either(String sqlite, String postgresql) {
        return this == SQLITE ? sqlite : postgresql;
    }
}
