/**
 * Every function, operator and cast, each with its types, its Java kernel and any SQL for DuckDB.
 * Start with {@link FunctionRegistry}.
 */
package dev.penstock.expressions.functions;
