/**
 * Executes CREATE, ALTER, DROP and INSERT. Start with {@code DraftEditor}, on which every change of a definition runs,
 * and {@code InsertExecutor} for how a query's batches reach a table.
 */
package dev.penstock.service.statements.objects;
