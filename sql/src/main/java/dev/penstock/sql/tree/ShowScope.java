package dev.penstock.sql.tree;

import org.jspecify.annotations.Nullable;

/** The IN clause of SHOW. Without a name it means the current database or schema. */
public record ShowScope(Level level, @Nullable Name name) {
    /** A bare name is a table in SHOW COLUMNS, a database in SHOW SCHEMAS, and a schema elsewhere. */
    public enum Level {
        ACCOUNT,
        DATABASE,
        SCHEMA,
        TABLE
    }
}
