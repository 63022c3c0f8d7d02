package dev.penstock.store.definitions;

import java.time.Instant;

/**
 * An object that was dropped or replaced, and is remembered for UNDROP.
 *
 * @param dropId shared by all that one statement dropped
 * @param isErased true for a table in a dropped schema whose rows are gone, so that it does not come back with the schema
 */
public record Dropped(long dropId, Definition definition, Instant droppedAt, boolean isErased) {}
