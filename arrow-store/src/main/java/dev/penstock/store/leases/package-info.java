/**
 * Leases, which give a writer the right to commit once, and let others clean up if it dies. Start with {@link Leases}.
 */
package dev.penstock.store.leases;
