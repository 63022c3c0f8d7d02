/**
 * What a query can read besides stored tables: staged files, table functions, INFORMATION_SCHEMA and earlier results.
 * Start with {@code SessionRelations}.
 */
package dev.penstock.service.statements.relations;
