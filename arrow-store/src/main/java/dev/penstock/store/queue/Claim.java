package dev.penstock.store.queue;

import dev.penstock.store.definitions.QualifiedName;
import dev.penstock.store.leases.Lease;
import java.util.List;

/**
 * The files of one micro-batch, which no other writer gets while the lease lasts.
 *
 * @param full whether more files may be waiting, as when the batch reached its size
 */
public record Claim(QualifiedName pipe, Lease lease, List<QueuedFile> files, boolean full) {}
