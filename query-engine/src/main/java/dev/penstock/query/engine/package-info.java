/**
 * Runs a translated query in the embedded DuckDB, within its time and memory limits. Start with {@code QueryEngine},
 * and then {@code RunningQuery}.
 */
package dev.penstock.query.engine;
