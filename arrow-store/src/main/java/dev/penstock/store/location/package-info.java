/**
 * Finds and opens a store's data folder, catalog and warehouse, and checks that they belong together. Start with {@link
 * StoreSite}.
 */
package dev.penstock.store.location;
