package dev.penstock.sql.tree;

/** What DROP, SHOW and DESCRIBE act on. */
public enum ObjectKind {
    DATABASE,
    SCHEMA,
    TABLE,
    STAGE,
    FILE_FORMAT,
    PIPE,
    STORAGE_INTEGRATION,
    NOTIFICATION_INTEGRATION,
    /** Of either kind. */
    INTEGRATION
}
