package dev.penstock.sql.tree;

/** Whether CREATE said TRANSIENT, TEMPORARY or neither. TEMP and VOLATILE mean TEMPORARY. */
public enum Persistence {
    PERMANENT,
    TRANSIENT,
    TEMPORARY
}
