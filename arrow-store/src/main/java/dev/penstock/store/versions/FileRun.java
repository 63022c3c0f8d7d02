package dev.penstock.store.versions;

import org.jspecify.annotations.Nullable;

/**
 * Consecutive rows of a segment that came from one file.
 *
 * @param location null for rows that were inserted
 * @param endRow the row after the last
 */
public record FileRun(@Nullable String location, long endRow) {}
