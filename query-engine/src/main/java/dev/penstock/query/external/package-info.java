/**
 * What a query can read besides stored tables: stages, table functions and views.
 * Start with {@link ExternalTables}.
 */
package dev.penstock.query.external;
