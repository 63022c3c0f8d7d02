/**
 * Runs clients' statements in the background, keeps their sessions, and spools their results until they are fetched.
 * Start with {@code Executions}.
 */
package dev.penstock.service.statements.executions;
