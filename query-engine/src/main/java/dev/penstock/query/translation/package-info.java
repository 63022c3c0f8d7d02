/**
 * Translates a query's clauses into SQL for DuckDB, with the binder for its expressions.
 * Start with {@link Plan}.
 */
package dev.penstock.query.translation;
