/**
 * The load history: a line for each file that a load took up, and the record of what each table has loaded. Start with
 * {@link LoadHistory}.
 */
package dev.penstock.store.history;
