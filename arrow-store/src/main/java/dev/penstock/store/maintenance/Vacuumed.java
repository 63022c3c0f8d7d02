package dev.penstock.store.maintenance;

/**
 * What a VACUUM erased.
 *
 * @param errors the lines of the history whose error lost its text
 */
public record Vacuumed(DeletedFiles segments, DeletedFiles orphans, long rejectedRows, long errors) {}
