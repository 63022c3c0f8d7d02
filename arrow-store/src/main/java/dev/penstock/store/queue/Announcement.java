package dev.penstock.store.queue;

import dev.penstock.store.definitions.QualifiedName;
import java.time.Instant;

/**
 * Word that a pipe owes a file a look.
 *
 * @param size a hint, negative if unknown
 */
public record Announcement(QualifiedName pipe, String location, long size, Instant arrived) {}
