/**
 * Background work on a store: compaction ({@link Compactor}), and deleting what nothing needs any more ({@link
 * Cleaner}).
 */
package dev.penstock.store.maintenance;
