/**
 * The Java function behind FLATTEN, and the error that a kernel raises inside DuckDB.
 * Start with {@link FlattenKernel}.
 */
package dev.penstock.query.kernels;
