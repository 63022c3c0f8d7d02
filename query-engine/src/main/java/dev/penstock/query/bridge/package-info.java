/**
 * Lets DuckDB call the Java kernels of functions that have no SQL.
 * Start with {@link KernelRunner}.
 */
package dev.penstock.query.bridge;
