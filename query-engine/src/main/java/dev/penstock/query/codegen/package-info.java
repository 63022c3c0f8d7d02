/**
 * The binder's back end for queries: it writes a typed tree as DuckDB's SQL, and decides no types. Start with
 * {@link dev.penstock.query.codegen.SqlWriter}.
 */
package dev.penstock.query.codegen;
