/**
 * Passes column values from Java to DuckDB.
 * Start with {@link Transfer}.
 */
package dev.penstock.query.transfer;
