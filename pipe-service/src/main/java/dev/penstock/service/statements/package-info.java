/**
 * Runs SQL statements. Start with {@code StatementTable}, which gives each kind of statement its role and its executor;
 * the executors are in the packages below this one.
 */
package dev.penstock.service.statements;
