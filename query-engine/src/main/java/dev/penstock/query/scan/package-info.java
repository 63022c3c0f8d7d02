/**
 * The table functions through which DuckDB reads stored and external tables, and the skipping of segments by their
 * value ranges. Start with {@code Scan} and {@code ScanFunction}.
 */
package dev.penstock.query.scan;
