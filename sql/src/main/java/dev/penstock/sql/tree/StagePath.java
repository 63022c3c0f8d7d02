package dev.penstock.sql.tree;

/** {@code @stage/path}. The path is what follows the first slash, and empty if there is none. */
public record StagePath(Name stage, String path) {}
