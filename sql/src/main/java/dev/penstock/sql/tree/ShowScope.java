package dev.penstock.sql.tree;

import org.jspecify.annotations.Nullable;

/** The IN clause of SHOW. Without a name it means the current database or schema. */
public record ShowScope(Level level, @Nullable Name name) {
    /**
     * The kind of object after IN. If a statement leaves it out, the parser picks TABLE for SHOW COLUMNS and KEYS,
     * DATABASE for SHOW SCHEMAS, and otherwise SCHEMA.
     */
    public enum Level {
        ACCOUNT,
        DATABASE,
        SCHEMA,
        TABLE
    }
}
