package dev.penstock.sql.tree;

/** The kinds of object that DROP, SHOW and DESCRIBE act on. */
public enum ObjectKind {
    DATABASE,
    SCHEMA,
    TABLE,
    STREAM,
    STAGE,
    FILE_FORMAT,
    VIEW,
    SEQUENCE,
    PIPE,
    TASK,
    STORAGE_INTEGRATION,
    NOTIFICATION_INTEGRATION,
    /** A storage or a notification integration. */
    INTEGRATION
}
