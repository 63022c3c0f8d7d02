/**
 * Connections, transactions and migrations for the catalog database, which is SQLite or PostgreSQL. Start with {@link
 * Catalog}.
 */
package dev.penstock.store.catalog;
