package dev.penstock.sql.tree;

/** The word between CREATE and the kind of object. TEMP and VOLATILE mean TEMPORARY. */
public enum Persistence {
    PERMANENT,
    TRANSIENT,
    TEMPORARY
}
