package dev.penstock.sql.tree;

/** What a CREATE statement does when the object exists: fail, replace it or leave it. */
public enum CreateMode {
    CREATE,
    OR_REPLACE,
    IF_NOT_EXISTS
}
