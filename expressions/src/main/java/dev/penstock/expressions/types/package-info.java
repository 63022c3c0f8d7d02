/**
 * The rules that relate SQL types to each other and to those of DuckDB.
 * Start with {@link TypeRules}.
 */
package dev.penstock.expressions.types;
